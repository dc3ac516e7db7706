"""Every pipeline, loader and writer beside its peer or floor: overview.py [tiny] [usual] [large] [threads] [calls]"""

from itertools import chain
from pathlib import Path

import file_speeds
import pipeline_speeds
from common import print_table, run_parts
from overview_inputs import LARGE, TINY, USUAL, Size


def measure(size: Size, work: Path) -> None:
    print_table(pipeline_speeds.COLUMNS, (trial.measure(work) for trial in pipeline_speeds.trials(size, work)))
    print()
    print_table(file_speeds.COLUMNS, chain((loader.measure(work) for loader in file_speeds.loaders(size)),
                                           (writer.measure(work) for writer in file_speeds.writers(size))))


def tiny(work: Path) -> None:
    measure(TINY, work)


def usual(work: Path) -> None:
    measure(USUAL, work)


def large(work: Path) -> None:
    measure(LARGE, work)


def threads(work: Path) -> None:
    print_table(pipeline_speeds.THREAD_COLUMNS,
                (row for run in pipeline_speeds.thread_runs() for row in pipeline_speeds.speed_ups(work, *run)))


def calls(work: Path) -> None:
    count = 200_000
    print_table(["calls under `per`", "CPU microseconds each"], [[count, file_speeds.call_microseconds(work, count)]])


if __name__ == "__main__":
    run_parts(tiny, usual, large, threads, calls)
