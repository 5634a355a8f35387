"""Make text safe to write into XML files, such as GraphML and SVG."""

import re

# XML 1.0 has no way to write these, not even as references.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def sanitize_xml(text: str) -> str:
    """Replace each character that XML does not allow with a space."""
    return _UNWRITABLE.sub(" ", text)
