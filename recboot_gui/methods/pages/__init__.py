"""Pages of titles, chosen by a belief about what this person knows and likes."""
