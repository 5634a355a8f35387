"""How the kiosk presents an interview. These travel with a project or an exported model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KioskSettings:
    title: str = "Find your next favourite"
    noun: str = "film"
    idle_seconds: int = 60
