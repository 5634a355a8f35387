"""RecBoot: adaptive interviews for the cold-start problem."""
