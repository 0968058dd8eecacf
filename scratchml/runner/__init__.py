"""What runs a chapter: its options, its report, and the list of chapters."""

from scratchml.runner.launch import begin

__all__ = ["begin"]
