"""The book: every chapter as a web page and as a notebook. Building it needs the `book` extra."""

from scratchml.book.command import add_book_command, build_book

__all__ = ["add_book_command", "build_book"]
