"""Example assignments with private references, for `scratchml template` to copy."""
