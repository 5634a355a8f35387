"""Text for XML files: GraphML and SVG."""

import re

# XML 1.0 has no way to write these, not even as references.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    """Put a space for each character that would make a document ill formed."""
    return _UNWRITABLE.sub(" ", text)
