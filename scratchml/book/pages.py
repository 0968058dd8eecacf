"""Executed notebooks as web pages that need nothing from the network.

Everything is typeset as the book is built: Markdown by markdown-it, code by Pygments, and
mathematics into MathML, which browsers draw themselves. The only script is the animations' player.
"""

import base64
from collections.abc import Sequence
from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from scratchml import __version__
from scratchml.book.mathematics import mathml
from scratchml.runner.contents import Chapter

FRONT_PAGE = "index.html"
CODE_STYLE: Any = HtmlFormatter(style="default", nowrap=True)


def page_name(chapter: Chapter) -> str:
    return f"{chapter.path.stem}.html"


def notebook_name(chapter: Chapter) -> str:
    return f"notebooks/{chapter.path.stem}.ipynb"


def highlighted(code: str, language: str = "python", attributes: str = "") -> str:
    return str(highlight(code, PythonLexer(), CODE_STYLE)) if language == "python" else escape(code)


MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": highlighted})
    .enable("table")
    .use(dollarmath_plugin, renderer=mathml, double_inline=True)
    .use(anchors_plugin, min_level=2, max_level=2)
)


class Site:
    """The book's files by name, growing a chapter at a time."""

    def __init__(self, contents: Sequence[Chapter], quick: bool) -> None:
        self.contents = list(contents)
        self.files: dict[str, bytes] = {}
        self.templates = Environment(
            loader=PackageLoader("scratchml.book"), autoescape=True, undefined=StrictUndefined
        )
        self.templates.globals |= {"quick": quick, "version": __version__, "front": FRONT_PAGE}
        self.templates.filters |= {"page": page_name, "notebook": notebook_name}

        studies = [chapter for chapter in contents if chapter.title.startswith("Study")]
        lessons = [chapter for chapter in contents if chapter not in studies]
        self._write(FRONT_PAGE, "contents.html", lessons=lessons, studies=studies)
        self._write("book.css", "book.css", code_colours=CODE_STYLE.get_style_defs("pre code"))

    def add_chapter(self, chapter: Chapter, notebook: Any) -> None:
        neighbours = [None, *self.contents, None]
        place = neighbours.index(chapter)
        self._write(
            page_name(chapter),
            "chapter.html",
            chapter=chapter,
            body="\n".join(self._cell(chapter, cell) for cell in notebook.cells),
            previous=neighbours[place - 1],
            next=neighbours[place + 1],
        )

    def _cell(self, chapter: Chapter, cell: Any) -> str:
        if cell.cell_type == "markdown":
            return str(MARKDOWN.render(cell.source))
        code = f'<pre class="cell"><code>{highlighted(cell.source)}</code></pre>'
        shown = "" if cell.source == "report.finish()" else code
        return shown + "\n".join(self._output(chapter, output) for output in cell.outputs)

    def _output(self, chapter: Chapter, output: Any) -> str:
        forms = output.get("data", {"text/plain": output.get("text", "")})
        text = escape(forms.get("text/plain", ""))
        if "text/html" in forms:
            return str(forms["text/html"])
        if "text/markdown" in forms:
            return f'<div class="source">{MARKDOWN.render(forms["text/markdown"])}</div>'
        if "image/png" in forms:
            folder = f"figures/{chapter.name}-"
            name = f"{folder}{1 + sum(name.startswith(folder) for name in self.files)}.png"
            self.files[name] = base64.b64decode(forms["image/png"])
            return f'<figure><a href="{name}"><img src="{name}" alt="{text}"></a></figure>'
        return f"<pre>{text}</pre>"

    def _write(self, name: str, template: str, **values: Any) -> None:
        self.files[name] = self.templates.get_template(template).render(values).encode()
