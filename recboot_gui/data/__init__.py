"""Rating data: reading it, holding it and splitting it by user."""
