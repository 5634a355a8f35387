"""A visitor at the kiosk, with no Qt: their state, its wording, search and the answer log."""
