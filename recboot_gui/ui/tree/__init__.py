"""The Tree tab: a drawing of one tree, an inspector beside it, and the edits."""
