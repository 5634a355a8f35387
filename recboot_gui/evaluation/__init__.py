"""Comparing interviews on held-out users."""
