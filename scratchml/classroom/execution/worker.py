"""The parent's handle on a child process that runs students' code.

The child is sent inputs and returns JSON. Whatever becomes of it, the next job gets a new one.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import scratchml
from scratchml.classroom.execution.attempt import attempt
from scratchml.classroom.execution.jobs import Ask, Job, Outcome
from scratchml.classroom.execution.values import decode
from scratchml.core.errors import InputError

MEGABYTES = 512
MAX_ANSWER_BYTES = 20_000_000
PATIENCE = 5  # the clock may run this many times the processor time that a task is allowed
START_SECONDS = 60

PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()  # outside any venv
PACKAGES = [Path(package.__path__[0]).resolve() for package in (scratchml, np)]


class Worker:
    """Use as `with Worker() as worker`. `sandbox` is a command in which to wrap the child."""

    def __init__(self, sandbox: Sequence[str] = (), user: int | None = None) -> None:
        self.sandbox, self.user = sandbox, user
        self.megabytes, self.packages = MEGABYTES, list[str]()
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Worker":
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.folder.cleanup()

    def run(self, job: Job, answer: Ask | None = None) -> list[Outcome]:
        if sys.platform == "emscripten":
            return InProcess().run(job, answer)
        needs = _megabytes(job), list(job.rules.packages)
        if needs != (self.megabytes, self.packages):
            self.stop()
            self.megabytes, self.packages = needs
        process = self.process or self.start()
        assert process.stdin
        assert process.stdout
        line, message = b"", job
        importing = START_SECONDS if job.rules.packages else 0
        seconds = PATIENCE * (job.rules.seconds + job.search) + importing
        with _deadline(process, seconds) as expired, suppress(OSError):
            while True:
                pickle.dump(message, process.stdin)
                process.stdin.flush()
                line = process.stdout.readline(MAX_ANSWER_BYTES)
                if not line.startswith(b'{"ask"'):
                    break
                line, message = b"", _reply(line, answer)
        outcomes = _outcomes(line, len(job.inputs))
        if not outcomes or outcomes[-1].fault == "memory" or expired.is_set():
            self.stop()
        if outcomes:
            return outcomes
        if expired.is_set():
            return [Outcome(fault="time", message="It never returned. Look for an endless loop.")]
        if line:
            return [Outcome(fault="size", message="Its result is far too large, or is not data.")]
        return [Outcome(fault="crash", message="It made Python crash or stop.")]

    def start(self) -> subprocess.Popen[bytes]:
        homes = [*(package.parent for package in PACKAGES), *folders_of(self.packages)]
        path = f"[*filter(None, sys.path), *{list(map(str, homes))!r}]"  # less the working folder
        start = f"import sys; sys.path = {path}; from {__package__} import child"
        serve = f"{start}; child.serve({self.user}, {self.megabytes})"
        self.process = process = subprocess.Popen(
            [*self.sandbox, str(PYTHON), "-SB", "-c", serve],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.folder.name,
            env=_environment(),
            start_new_session=True,
        )
        assert process.stdout
        said = []
        with _deadline(process, START_SECONDS):
            for line in process.stdout:
                if line.strip() == b"ready":
                    return process
                said.append(line.decode(errors="replace").strip())
        self.stop()
        raise InputError(f"The process for students' code did not start: {' '.join(said[-3:])}")

    def stop(self) -> None:
        if self.process:
            with suppress(OSError), self.process:  # leaving closes the pipes and waits
                _kill(self.process)
            self.process = None


class InProcess:
    """Runs jobs in this very process, for a browser, which can start no other."""

    def run(self, job: Job, answer: Ask | None = None) -> list[Outcome]:
        def ask(subject: str, values: Any) -> Any:
            return deepcopy(_reply(json.dumps({"ask": subject, "of": values}).encode(), answer))

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            line = json.dumps(attempt(deepcopy(job), ask)).encode()
        return _outcomes(line, len(job.inputs)) or [Outcome(fault="size", message="It is no data.")]


def folders_of(packages: Sequence[str]) -> list[Path]:
    """Return the folders in which these packages, and so what they depend on, are installed."""
    specs = filter(None, map(find_spec, packages))
    files = (Path(spec.origin).resolve() for spec in specs if spec.origin)
    return [file.parents[file.name == "__init__.py"] for file in files]


def _megabytes(job: Job) -> int:
    """Leave room for further packages, and for six copies of large data as floats."""
    arrays = (v for given, _ in job.inputs for v in given.values() if isinstance(v, np.ndarray))
    data = 6 * 8 * sum(array.size for array in arrays) // 2**20
    return MEGABYTES * (1 + bool(job.rules.packages) + round(data / MEGABYTES))


def _reply(line: bytes, answer: Ask | None) -> Any:
    """Answer a question of the child's, trusting nothing about it."""
    try:
        question = json.loads(line)
        return answer(str(question["ask"]), decode(question["of"])) if answer else None
    except Exception:
        return None


def _environment() -> dict[str, str]:
    """Pass on nothing private, and keep to one thread. A set of words must keep its order too."""
    libraries = "PATH" if sys.platform == "win32" else "LD_LIBRARY_PATH"
    kept = {libraries, "SYSTEMROOT", "OPENBLAS_CORETYPE"}.intersection(os.environ)
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    fixed = dict.fromkeys(threads, "1") | {"PYTHONHASHSEED": "0"}
    return {name: os.environ[name] for name in kept} | fixed


def _outcomes(line: bytes, count: int) -> list[Outcome]:
    """Read the child's answer, trusting nothing about it. Nonsense gives no outcomes."""
    try:
        outcomes = [
            Outcome(
                decode(entry.get("result")),
                [str(name) for name in entry.get("changed", ())],
                **{key: str(entry.get(key, ""))[:1000] for key in ("printed", "fault", "message")},
                leaned_on=[str(name) for name in entry.get("leaned_on", ())],
            )
            for entry in json.loads(line)
        ]
        is_whole = len(outcomes) == max(count, 1) or (len(outcomes) < count and outcomes[-1].fault)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return []
    return outcomes if is_whole else []


@contextmanager
def _deadline(process: subprocess.Popen[bytes], seconds: float) -> Iterator[threading.Event]:
    """Kill the process after this long, which ends any wait for it."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        _kill(process)

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield expired
    finally:
        timer.cancel()


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
