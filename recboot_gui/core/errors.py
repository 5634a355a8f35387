"""Errors whose message is written for the person who caused them."""


class DataError(ValueError):
    """Input that RecBoot cannot use. The message names the cause."""


class SettingError(DataError):
    """A setting or argument outside its range."""
