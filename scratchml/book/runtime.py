"""Pack Python, NumPy and the library for a browser.

Pyodide and the page's packages come from npm, as `web/package-lock.json` pins them, and NumPy from
pip. They are fetched once, into the user's cache. A page opened from disk may load scripts but may
not fetch files, so everything travels as text inside scripts.
"""

import base64
import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from scratchml.datasets.download import cache_folder

WEB = Path(__file__).with_name("web")
PINS = ("package.json", "package-lock.json")
# This NumPy is compiled for the Pyodide in package.json. Change them, and TAG, together.
NUMPY = ("numpy==2.6.0", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
TAG = "cpython-314"
PYODIDE = ("pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
TABLES = ("co2.csv", "diabetes.csv", "digits.csv", "iris.csv")
PART_BYTES = 1_000_000  # the page counts these parts to show its progress


class Unavailable(Exception):
    """A tool is missing, or could not fetch what it was asked for."""


def live_files() -> dict[str, bytes]:
    """Return the files that bring the book to life, by their names in the site."""
    tools = fetched()
    files = {name: (tools / "node_modules" / "pyodide" / name).read_bytes() for name in PYODIDE}
    files["worker.js"] = _bundle(tools, "worker.ts", "--format=esm", "--external:node:*")
    packages = dict(_numpy(tools)) | dict(_library())
    compiled = _bytecode(tools, _archive(packages))
    files["packages.zip"] = _archive(_with_bytecode(packages, compiled))
    standard = _unpacked(files["python_stdlib.zip"])
    files["python_stdlib.zip"] = _archive(_with_bytecode(standard, compiled))

    packed = gzip.compress(b"".join(files.values()), compresslevel=9, mtime=0)
    parts = [packed[start : start + PART_BYTES] for start in range(0, len(packed), PART_BYTES)]
    names = [f"python-{hashlib.sha256(part).hexdigest()[:12]}.js" for part in parts]
    manifest = {"parts": names, "sizes": {name: len(content) for name, content in files.items()}}
    page = _bundle(tools, "main.ts", manifest=json.dumps(manifest))
    return {"live/live.js": page} | {
        f"live/{name}": b'document.currentScript.dataset.part = "%s";\n' % base64.b64encode(part)
        for name, part in zip(names, parts, strict=True)
    }


def fetched() -> Path:
    """Return the folder that holds the pinned packages, fetching them if it is not there yet."""
    pins = b"".join((WEB / name).read_bytes() for name in PINS) + repr(NUMPY).encode()
    folder = cache_folder() / "book" / hashlib.sha256(pins).hexdigest()[:12]
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as aside:  # an interruption leaves nothing half done
        partial = Path(aside, "packages")
        partial.mkdir()
        for name in PINS:
            shutil.copy(WEB / name, partial)
        _run(partial, "npm", "ci", "--omit=dev", "--ignore-scripts", "--fetch-retries=0")
        download_wheels(partial, NUMPY[0], "--no-deps")
        if not folder.is_dir():  # another build may have been quicker
            partial.rename(folder)
    return folder


def download_wheels(folder: Path, *wanted: str) -> None:
    """Have pip fetch wheels that suit Pyodide."""
    options = ("--only-binary=:all:", "--retries=1", *NUMPY[1:])
    _run(folder, sys.executable, "-m", "pip", "download", *options, *wanted)


def _bundle(tools: Path, entry: str, *options: str, manifest: str = "{}") -> bytes:
    """Return one of the TypeScript programs and all that it imports, as a single script."""
    with TemporaryDirectory(dir=tools) as folder:  # there, esbuild finds the packages
        shutil.copytree(WEB / "src", folder, dirs_exist_ok=True)
        Path(folder, "runtime.json").write_text(manifest, encoding="utf-8")
        command = ("exec", "--offline", "--", "esbuild", entry, "--bundle", "--minify", *options)
        return _run(Path(folder), "npm", *command)


def _bytecode(tools: Path, packages: bytes) -> dict[str, bytes]:
    """Have Pyodide compile the modules that a page imports, which is most of the time to start."""
    with TemporaryDirectory(dir=tools) as folder:
        shutil.copy(WEB / "src" / "precompile.mjs", folder)
        Path(folder, "packages.zip").write_bytes(packages)
        _run(Path(folder), "node", "precompile.mjs")
        return _unpacked(Path(folder, "bytecode.zip").read_bytes())


def _with_bytecode(files: Mapping[str, bytes], compiled: Mapping[str, bytes]) -> dict[str, bytes]:
    """Put bytecode in its source's place. Ours goes beside it: the classroom reads our source."""
    result = {}
    for name, content in files.items():
        folder, _, module = name.removesuffix(".py").rpartition("/")
        if name not in compiled:
            result[name] = content
        elif name.startswith("scratchml/"):
            result |= {name: content, f"{folder}/__pycache__/{module}.{TAG}.pyc": compiled[name]}
        else:
            result[f"{name}c"] = compiled[name]
    return result


def _numpy(tools: Path) -> Iterator[tuple[str, bytes]]:
    for name, content in _unpacked(next(tools.glob("numpy-*.whl")).read_bytes()).items():
        is_needed = name.endswith((".py", ".so")) and not {"tests", "f2py"} & {*name.split("/")}
        if is_needed or "/licenses/" in name:
            yield name, content


def _library() -> Iterator[tuple[str, bytes]]:
    """A book is published, so whatever else its builder keeps in these folders must stay out."""
    wanted = {
        "scratchml": ["**/*.py"],
        "scratchml.chapters": ["__init__.py", "playgrounds/*.py"],
        "scratchml.data": ["__init__.py", *TABLES],
    }
    for package, patterns in wanted.items():
        root = Path(str(resources.files(package)))
        for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
            if "node_modules" not in path.parts:
                name = Path(*package.split("."), path.relative_to(root))
                yield name.as_posix(), path.read_bytes()


def _unpacked(content: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _archive(files: Mapping[str, bytes]) -> bytes:
    """Return a zip with no dates and no compression. The browser undoes gzip faster."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data)
    return content.getvalue()


def _run(folder: Path, program: str, *arguments: str) -> bytes:
    if (path := shutil.which(program)) is None:
        raise Unavailable(f"{program} is not installed.")
    result = subprocess.run([path, *arguments], cwd=folder, capture_output=True)
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").split())[:300]
        raise Unavailable(f"`{' '.join([Path(program).name, *arguments[:3]])}` failed ({said}).")
    return result.stdout
