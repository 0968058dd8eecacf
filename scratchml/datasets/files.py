"""Write a file so that it is either whole or not there."""

import os
from pathlib import Path

from scratchml.core.errors import InputError


def check_can_be_folder(out: Path) -> None:
    """Refuse an `--out` that cannot be made, before any work is done."""
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, so results cannot go there. Change --out.")


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target and rename, so that an interruption leaves any earlier file alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
