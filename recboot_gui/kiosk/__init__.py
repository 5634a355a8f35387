"""The kiosk without Qt: the state of a visit, its wording, search and the blind test."""
