"""Time scratchml against scikit-learn: `python -m benchmarks.run [WORD ...]`.

Each module in workloads/ lists its rows in WORKLOADS. Words choose the rows whose names hold one.
The two sides take turns in one process, so that both meet the same machine.
"""

import argparse
import statistics
import time
import tracemalloc
import warnings
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits


def all_workloads():
    for path in sorted(Path(__file__).parent.glob("workloads/*.py")):
        yield from import_module(f"benchmarks.workloads.{path.stem}").WORKLOADS


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def quality_and_megabytes(contest, job):
    """Run a job once, untimed. This is also its warm-up."""
    tracemalloc.start()
    result = job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return contest.quality(result), peak / 1e6


def measure(workload, repeats):
    """Return the ratio of the median times, and the row of the table."""
    with threadpool_limits(workload.threads):
        contest = workload.prepare()
        jobs = (contest.ours, contest.theirs)
        (our_quality, our_mb), (their_quality, their_mb) = (
            quality_and_megabytes(contest, job) for job in jobs
        )
        rounds = [[seconds(job) for job in jobs] for _ in range(repeats)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    verdict = "" if our_quality >= their_quality - workload.tolerance else " WORSE"
    return theirs / ours, [
        workload.name,
        f"{ours:.3g}",
        f"{theirs:.3g}",
        f"{theirs / ours:.2f}",
        f"{workload.target or '-'}",
        f"{workload.measure} {our_quality:.5g} / {their_quality:.5g}{verdict}",
        f"{our_mb:.0f} / {their_mb:.0f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")

    print("| workload | ours (s) | scikit-learn (s) | ratio | target | quality | peak MB |")
    print("|---|--:|--:|--:|--:|---|--:|")
    ratios = []
    for workload in all_workloads():
        if any(word.lower() in workload.name.lower() for word in arguments.words or [""]):
            ratio, cells = measure(workload, arguments.repeats)
            print("|", " | ".join(cells), "|", flush=True)
            ratios += [ratio] if workload.target else []
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean of the {len(ratios)} rows with a target: {mean:.2f}")


if __name__ == "__main__":
    main()
