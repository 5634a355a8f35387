"""Errors caused by bad input. Their messages are shown to the user as they are."""


class DataError(ValueError):
    """Input that RecBoot cannot use. The message names the cause."""


class SettingError(DataError):
    """A setting or argument outside its range."""
