"""The list of maximal volume, a published rival to compare with."""
