"""What the Tree tab works out about a tree, without Qt. "Held out" is the validation half."""
