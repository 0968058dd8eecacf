"""Small bundled tables. README.md gives their origin and licence."""
