"""The Python that runs in the reader's browser. There is NumPy there, but no matplotlib.

A lesson's `playground` says what to fit and, with `marks`, what to draw. A `session` steps through
it, on `samples` or pasted `tables`. `experiments` reruns a lesson's cell with other values, and
redraws its figure as a `sketch`. `exercises` marks the editor's text. The page reaches all of them
through `calls`. `bytecode` runs only as the book is built.
"""
