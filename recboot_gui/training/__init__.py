"""From ratings and settings to a model, and from a model and an edit to a new one."""
