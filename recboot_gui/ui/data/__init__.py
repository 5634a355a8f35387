"""The Data tab, and the dialogs that bring ratings in."""
