"""The public API. docs/api.md lists all that is public."""
