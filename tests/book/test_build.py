import inspect
import json
import re
import shutil
from argparse import ArgumentParser

import pytest

from scratchml.book import add_book_command, build_book, command, runtime
from scratchml.book.folder import publish
from scratchml.core.errors import InputError
from scratchml.datasets import bundled as bundled_tables
from scratchml.runner.contents import Chapter, chapters, find_chapter


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_link_and_picture_is_a_file_of_the_book(book):
    for page in book.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        loaded = re.findall(r'<(?:img|link|script)\b[^>]*\b(?:href|src)="(?!data:)([^"?#]+)', text)
        linked = re.findall(r'<a\b[^>]*\bhref="(?!data:|https:)([^"?#]+)', text)
        assert any(target.endswith("book.css") for target in loaded)
        assert [name for name in {*loaded, *linked} if not (page.parent / name).is_file()] == []


def test_the_manual_and_the_reference_belong_to_the_site(book):
    front = (book / "index.html").read_text(encoding="utf-8")
    for target in ("12_pca.html", "15_words.html", "manual/students.html", "reference/index.html"):
        assert f'href="{target}"' in front
    assert 'href="reference/pca.html#' in (book / "12_pca.html").read_text(encoding="utf-8")
    assert "_modules/scratchml/pca/model.html#PCA" in (book / "reference/pca.html").read_text(
        "utf-8"
    )


@pytest.mark.usefixtures("_extra")
def test_without_npm_the_book_is_still_and_says_how_to_get_the_rest(monkeypatch, tmp_path, capsys):
    from scratchml.book import site

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(site, "reference_pages", lambda: {"reference/index.rst": "API\n===\n"})
    build_book(tmp_path / "site", quick=True, contents=[find_chapter("naive_bayes")])
    assert re.search("npm is not installed.*still book.*Node.js", capsys.readouterr().out)
    page = (tmp_path / "site" / "04_naive_bayes.html").read_text(encoding="utf-8")
    assert '<details class="outcome">' in page
    assert "data-settings" not in page
    assert not (tmp_path / "site" / "live").exists()


@pytest.mark.usefixtures("_extra")
@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.name)
def test_every_outcome_and_answer_has_a_button_of_its_own(chapter):
    from scratchml.book.notebooks import as_notebook
    from scratchml.book.pages import Page

    script = chapter.path.read_text(encoding="utf-8")
    cells = Page(chapter, as_notebook(chapter, quick=True), live=False).notebook.cells
    text = "\n".join(cell.source for cell in cells)
    assert text.count('<details class="outcome">') == script.count("> **Predict.**")
    assert ('<details class="answer">' in text) == ("<details>" in script)
    assert text.count("<details class") == text.count("</details>")


def test_an_exported_notebook_executes_by_itself_and_keeps_no_warning(book, capsys):
    import nbformat

    from scratchml.book.notebooks import execute

    notebook = nbformat.read(book / "notebooks" / "12_pca.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert 'begin("pca", quick=True)' in cells[0].source
    for cell in cells:
        cell.outputs = []
    cells[0].source += "\nimport warnings\nwarnings.warn('for the builder')"
    execute(notebook, "pca")
    assert "for the builder" in capsys.readouterr().err
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert {output.output_type for output in outputs} == {"display_data"}
    assert sum("image/png" in output.data for output in outputs) == 3
    assert "The first axis holds 92.5%" in json.dumps(outputs)


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        ("1 / 0", "broken failed .ZeroDivisionError"),
        ("report.check('two', 2, 3); report.finish()", "differs from its code"),
    ],
)
def test_a_failed_build_leaves_the_earlier_book(book, tmp_path, last_line, message):
    folder = shutil.copytree(book, tmp_path / "site")
    before, script = snapshot(folder), tmp_path / "01_broken.py"
    script.write_text(
        f'# %%\nfrom scratchml.runner import begin\nreport = begin("broken")\n{last_line}\n'
    )
    with pytest.raises(InputError, match=message):
        build_book(folder, contents=[Chapter("broken", "Broken", script)])
    assert snapshot(folder) == before


@pytest.mark.usefixtures("_extra")
@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.name)
def test_all_mathematics_is_understood_and_quick_reaches_the_chapter(chapter):
    from scratchml.book.mathematics import mathml
    from scratchml.book.notebooks import as_notebook

    cells = as_notebook(chapter, quick=True).cells
    prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for _, formula in re.findall(r"(\$\$?)([^$]+)\1", prose):
        assert "\\" not in mathml(formula, display=False)  # an unknown command would be left as is
    assert any(f'"{chapter.name}", quick=True' in cell.source for cell in cells)


@pytest.mark.usefixtures("_extra")
def test_a_sign_is_told_from_a_subtraction():
    from scratchml.book.mathematics import mathml

    markup = mathml("a - b < (-1, -2)", display=False)
    assert (markup.count("<mo>−"), markup.count('<mo form="prefix">−')) == (1, 2)
    assert "<mo><" not in markup


def test_a_missing_extra_gives_one_message_and_writes_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(command, "find_spec", lambda name: None if name == "jupytext" else name)
    parser = ArgumentParser()
    add_book_command(parser.add_subparsers())
    arguments = parser.parse_args(["book", "--quick", "--out", str(tmp_path / "site")])
    with pytest.raises(InputError, match=r'jupytext.*pip install -e "\.\[book\]"'):
        arguments.action(arguments)
    assert not list(tmp_path.iterdir())


def test_a_rebuild_replaces_its_own_files_and_no_others(tmp_path):
    publish(tmp_path, {"index.html": b"old", "figures/gone.png": b"old", "edited.html": b"old"})
    (tmp_path / "notes.txt").write_bytes(b"mine")
    (tmp_path / "edited.html").write_bytes(b"mine")
    publish(tmp_path, {"index.html": b"new"})
    files = {path.name: content for path, content in snapshot(tmp_path).items()}
    del files["checksums.json"]
    assert files == {"index.html": b"new", "notes.txt": b"mine", "edited.html": b"mine"}


@pytest.mark.parametrize("name", ["notebooks/a.ipynb", "index.html", "checksums.json"])
def test_a_readers_work_is_never_overwritten(tmp_path, name):
    publish(tmp_path, {"notebooks/a.ipynb": b"built"})
    (tmp_path / name).write_bytes(b"mine")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=name):
        publish(tmp_path, {"notebooks/a.ipynb": b"rebuilt", "index.html": b"rebuilt"})
    assert snapshot(tmp_path) == before


def test_a_file_is_refused_as_the_folder(tmp_path):
    (tmp_path / "taken").write_bytes(b"mine")
    with pytest.raises(InputError, match="is a file"):
        publish(tmp_path / "taken" / "book", {"index.html": b""})


def test_the_runtime_holds_the_bundled_tables_and_none_of_the_builders(monkeypatch, tmp_path):
    bundled = re.findall(r'"(\w+\.csv)"', inspect.getsource(bundled_tables))
    for name in [*bundled, "my_marks.csv"]:
        (tmp_path / name).touch()
    monkeypatch.setattr(runtime.resources, "files", lambda package: tmp_path)
    assert set(dict(runtime._library())) == {f"scratchml/data/{name}" for name in bundled}
