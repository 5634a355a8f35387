"""The kiosk's logic, free of Qt: a visit's state, its wording, search, the blind test and what is recorded."""
