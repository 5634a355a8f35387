"""Sizes past which input is refused at once. The Netflix Prize is well inside all of them."""

LEAST_GROUP = 5  # The fewest users that any figure in a model may stand for.

GIB = 2**30

MAX_FILE_BYTES = 32 * GIB
MAX_UNPACKED_BYTES = 64 * GIB
MAX_RATINGS = 1_000_000_000
MAX_ROWS = 300_000_000  # Of a table that is read.
MAX_COLUMNS = 20_000
MAX_ENTRIES = 250_000  # In a folder or a tar archive.
MAX_JSON_DOCUMENT_BYTES = 128 * 2**20  # JSON lines are read in pieces, and may be larger.
MAX_EVENTS = 50  # Kinds of event in a log.
MAX_NEW_ITEMS = 100_000
MAX_LISTED_ITEMS = 1_000_000
MAX_DEPTH = 30
MAX_TREES = 200
MAX_ATTRIBUTES = 20
MAX_ATTRIBUTE_VALUES = 50
MAX_PICTURE_BYTES = 10 * 2**20
MAX_PICTURES_BYTES = GIB  # Of all items together.

# Inside a .recboot file.
MAX_MEMBERS = 200_000
MAX_JSON_BYTES = 64 * 2**20  # The manifest, or one line of a list of texts.
