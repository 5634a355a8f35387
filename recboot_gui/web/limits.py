"""What a request to the server may hold. The page keeps within these too."""

MAX_HEADER_BYTES = 64 * 1024
MAX_BODY_BYTES = 64 * 1024
MAX_ANSWERS = 200
MAX_LISTED = 100
MAX_IDS = 1000  # In `exclude`, and in `predict`.
MAX_CHOICES = 64  # In `topics`, in `avoid`, in `only` and in `attributes`.
MAX_QUERY_LENGTH = 200
MAX_NEW_VISITS = 1200  # That begin in a minute, for each worker.
