"""Running the program, and reading what it wrote."""

import gzip
import json
import os
import re
import resource
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MAGLOOM_BUILD", PROJECT / "build"))
MAGLOOM = BUILD / "bin/magloom"
SANITIZED = bool(re.search(r"^MAGLOOM_SANITIZE:STRING=.", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
needs_no_sanitizer = pytest.mark.skipif(SANITIZED, reason="sanitizers reserve terabytes of address space")


def call(*words, status=0, **options):
    """Runs any command, and checks its exit status. Returns the finished process, with its output as text."""
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def magloom(*words, **options):
    return call(MAGLOOM, *words, **options)


def run(pipeline, *words, **options):
    return magloom("run", pipeline, *words, **options)


def address_space(megabytes):
    """Options that run a command under `ulimit -v`."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))}


def write_pipeline(path, steps, **keys):
    path.write_text(json.dumps({**keys, "steps": steps}))
    return path


def table(path):
    return [line.split("\t") for line in Path(path).read_text().splitlines()]


def run_record(out):
    return json.loads((out / "run.json").read_text())


def results(out):
    """The bytes of each result file, but for the two that hold timings."""
    return {name: (out / name).read_bytes() for name in run_record(out)["files"] if name != "report.html"}


def records(path):
    """(header, bases, qualities or None) for each record of FASTA, or of unwrapped FASTQ."""
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    if text.startswith("@"):
        lines = text.splitlines()
        return [(lines[i][1:], lines[i + 1], lines[i + 3]) for i in range(0, len(lines), 4)]
    entries = [entry.split("\n") for entry in ("\n" + text).split("\n>")[1:]]
    return [(lines[0], "".join(lines[1:]), None) for lines in entries]


def written_records(out):
    """Every record of bins/ and of the unbinned file, sorted."""
    return sorted(record for path in [*out.glob("bins/*"), *out.glob("unbinned.*")] for record in records(path))
