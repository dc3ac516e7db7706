"""Whatever stops a run, and wherever, the output folder ends with one whole result."""

import itertools
import os
import shutil
import signal
import subprocess

import pytest

from driver import MAGLOOM, run_record
from probe import PLUGINS, Probe


def visible(folder):
    """The bytes of each file, with the list of files standing for run.json."""
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*")
             if ".magloom" not in path.parts and path.is_file()}
    return files | ({"run.json": run_record(folder)["files"]} if "run.json" in files else {})


def run_with_fault(probe, fault, call, *words):
    """The exit status, or None if the run made fewer calls."""
    environment = os.environ | {"LD_PRELOAD": str(PLUGINS / "libfaults.so"), "FAULT": str(fault), "FAULT_AT": str(call),
                                "ASAN_OPTIONS": "verify_asan_link_order=0"}
    done = subprocess.run([MAGLOOM, *probe.words(), "--plugin-dir", PLUGINS, *words], env=environment, text=True,
                          capture_output=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert done.returncode != 1 or "magloom: error" in done.stderr
    return done.returncode if "struck" in done.stderr else None


class Rerun(Probe):
    """A folder with a result and a user's file, and a run that changes one result file and renames another."""

    CHANGE = ("--seed", "2", "--set", "write.name=new")

    def __init__(self, folder):
        super().__init__(folder)
        self.run()
        (self.out / "tables/mine.md").write_text("mine")
        self.earlier = visible(self.out)
        self.save()
        self.run(*self.CHANGE)
        self.later = visible(self.out)

    def save(self):
        shutil.rmtree(self.folder / "saved", ignore_errors=True)
        shutil.copytree(self.out, self.folder / "saved")

    def statuses(self, fault):
        """Runs from the saved state, with the fault at each call in turn."""
        for call in itertools.count(1):
            shutil.rmtree(self.out)
            shutil.copytree(self.folder / "saved", self.out)
            if (status := run_with_fault(self, fault, call, *self.CHANGE)) is None:
                return
            yield status

    def after_a_failed_run(self):
        self.run("--set", "write.name=a/b", status=1)
        return visible(self.out)


@pytest.mark.parametrize("fault", ["full", "refusal", int(signal.SIGINT)])
def test_a_run_that_fails_at_any_call_leaves_the_earlier_result(tmp_path, fault):
    rerun = Rerun(tmp_path)
    seen = set()
    for status in rerun.statuses(fault):
        assert visible(rerun.out) == (rerun.later if status == 0 else rerun.earlier)
        seen.add(status)
    assert seen == {0, -fault if fault == signal.SIGINT else 1}


def test_a_run_that_is_killed_at_any_call_loses_nothing(tmp_path):
    rerun = Rerun(tmp_path)
    unfinished = 0
    for status in rerun.statuses(int(signal.SIGKILL)):
        assert status == -signal.SIGKILL
        if "run.json" in (left := visible(rerun.out)):
            assert left in (rerun.earlier, rerun.later) and rerun.after_a_failed_run() == left
        else:
            unfinished += 1
            assert rerun.after_a_failed_run() == rerun.earlier
    assert unfinished > 3


def test_bringing_the_earlier_result_back_may_be_killed_too(tmp_path):
    rerun = Rerun(tmp_path)
    for _ in rerun.statuses(int(signal.SIGKILL)):
        if (rerun.out / "tables/new.txt").exists():
            break
    assert not (rerun.out / "run.json").exists()
    rerun.save()
    for _ in rerun.statuses(int(signal.SIGKILL)):
        if (rerun.out / "run.json").exists():
            break
        assert rerun.after_a_failed_run() == rerun.earlier
    assert visible(rerun.out) == rerun.earlier


def test_the_scratch_folder_of_a_killed_run_is_removed_by_the_next(tmp_path):
    probe = Probe(tmp_path)
    scratch = tmp_path / "scratch"
    (scratch / "magloom-mine").mkdir(parents=True)
    words = [MAGLOOM, "run", probe.pipeline, "--file", "-", "-o", tmp_path / "other", "--scratch", scratch]
    with subprocess.Popen([*words, "--plugin-dir", PLUGINS], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as waiting:
        assert b"runs" in waiting.stderr.readline()
        probe.run("--scratch", scratch)
        assert len(os.listdir(scratch)) == 2
        waiting.kill()
    probe.run("--scratch", scratch)
    assert os.listdir(scratch) == ["magloom-mine"]
