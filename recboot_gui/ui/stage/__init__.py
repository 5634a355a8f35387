"""The stage: a full display on which an audience watches itself walk down the tree."""
