"""The manual's examples run, its commands are spelt right, and its links lead somewhere."""

import re
import shlex

import pytest

from scratchml.cli import build_parser
from scratchml.runner.contents import find_chapter
from tests.support import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
# The classroom's pages show files, not programs. tests/classroom follows them step by step.
WITH_PROGRAMS = [
    page
    for page, text in PAGES.items()
    if "```python" in text and page not in ("docs/students.md", "docs/instructors.md")
]


@pytest.mark.parametrize("page", WITH_PROGRAMS)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for example in re.findall(r"^```python\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE):
        exec(compile(example, page, "exec", dont_inherit=True), namespace)
    assert len(namespace) > 2


def test_the_commands_parse():
    blocks = (block for text in PAGES.values() for block in text.split("```")[1::2])
    commands = re.findall(r"(?:^|&& )scratchml ([^#\n&]+)", "\n".join(blocks), re.MULTILINE)
    assert len(commands) > 10
    for words in map(shlex.split, commands):
        arguments = build_parser().parse_args(words)
        if words[0] == "run":
            find_chapter(arguments.name)


def test_links_and_named_files_exist():
    for page, text in PAGES.items():
        for link in re.findall(r"\]\(([^):#]+)[)#]", text):
            assert ((ROOT / page).parent / link).exists(), (page, link)
        for name in re.findall(
            r"`((?:scratchml|tests|benchmarks|chapters)/[a-z0-9_/]+\.py)`", text
        ):
            assert (ROOT / name).exists(), (page, name)
