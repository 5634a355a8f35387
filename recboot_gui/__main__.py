"""`python -m recboot_gui` is the `recboot` command."""

import sys

from recboot_gui.cli import main

sys.exit(main())
