"""Functional matrix factorisation, a published rival to compare with."""
