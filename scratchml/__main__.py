"""Lets `python -m scratchml` stand for the command."""

import sys

from scratchml.cli import main

if __name__ == "__main__":
    sys.exit(main())
