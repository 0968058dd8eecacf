"""The lessons and studies: scripts in the percent format, which also open as notebooks."""
