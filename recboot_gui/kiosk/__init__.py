"""The kiosk's logic, free of Qt: a visit's state, its wording, search and the answer log."""
