"""Drawings of your own models. Start with `models` and `optimisation`; `lessons` is the book's.

A `plot_` function returns a figure, an `animate_` function an `Animation`, and a `draw_` function
adds to axes that you have. None opens a window.
"""
