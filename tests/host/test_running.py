import fcntl
import os
import pty
import resource
import signal
import subprocess

import pytest

from driver import MAGLOOM, magloom, results, run_record, write_pipeline
from probe import PLUGINS, READ, SHARE, WRITE, Probe


def test_options_and_set_reach_the_stage_and_the_record(tmp_path):
    probe = Probe(tmp_path, options={"factor": {"sets": "share.factor", "default": 8}})
    probe.run()
    assert probe.numbers() == [["1", "1", "3", "3"]]
    probe.run("--factor", 16, "--set", "write.name=twice", "--seed", 5)
    assert probe.numbers("twice") == [["2", "2", "6", "6"]]
    record = run_record(probe.out)
    assert record["seed"] == 5 and record["steps"][1]["params"] == {"factor": 16}
    assert all(step["peak_memory_bytes"] > 0 and step["seconds"] >= 0 for step in record["steps"])


def test_a_whole_number_may_be_written_with_a_point(tmp_path):
    probe = Probe(tmp_path, [READ, {**SHARE, "params": {"factor": 8.0}}, WRITE])
    probe.run()
    assert probe.numbers() == [["1", "1", "3", "3"]]


def test_per_runs_each_group_alone_and_stitches_the_rows(tmp_path):
    probe = Probe(tmp_path, [READ, {**SHARE, "per": "read.groups"}, WRITE])
    probe.run()
    assert probe.numbers() == [["0.25", "1", "0.75", "nan"]]


def test_steps_of_an_omitted_input_are_skipped_and_lists_drop_it(tmp_path):
    steps = [READ, {"id": "more", "use": "probe.read", "in": {"file": "$more"}},
             {**SHARE, "in": {"numbers": "more.numbers"}}, {**WRITE, "in": {"matrices": ["read.numbers", "share"]}}]
    probe = Probe(tmp_path, steps, inputs={"file": {}, "more": {"optional": True}})
    probe.run()
    assert len(probe.numbers()) == 1
    assert [step["status"] for step in run_record(probe.out)["steps"]] == ["ran", "skipped", "skipped", "ran"]
    probe.run("--more", probe.file)
    assert len(probe.numbers()) == 2


def test_a_sub_pipelines_options_are_flags_unless_the_step_sets_them(tmp_path):
    write_pipeline(tmp_path / "part.json", [{**SHARE, "in": {"numbers": "$numbers"}}], inputs={"numbers": {}},
                   options={"factor": {"sets": "share.factor"}}, outputs={"shares": "share"})
    part = {"use": "part.json", "in": {"numbers": "read.numbers"}}
    probe = Probe(tmp_path, [READ, {"id": "free", **part}, {"id": "fixed", **part, "params": {"factor": 8}},
                             {**WRITE, "in": {"matrices": ["free", "fixed"]}}])
    probe.run("--factor", 16)
    assert [row[0] for row in probe.numbers()] == ["2", "1"]
    probe.run("--set", "free.factor=24", "--set", "fixed/share.factor=32")
    assert [row[0] for row in probe.numbers()] == ["3", "4"]


def test_an_artifact_is_freed_after_its_last_reader(tmp_path):
    chain = [{"id": "s0", "use": "probe.pass"}]
    chain += [{"id": f"s{i}", "use": "probe.pass", "in": {"token": f"s{i - 1}"}} for i in range(1, 4)]
    assert Probe(tmp_path, [*chain, {"id": "last", "use": "probe.pass"}]).run().stdout.split() == list("01110")


def test_a_seed_depends_on_the_run_and_the_step_only(tmp_path):
    def seed(steps, *words):
        Probe(tmp_path, steps).run(*words)
        return (tmp_path / "out/seed.txt").read_text()

    write = {"id": "write", "use": "probe.write"}
    assert seed([write]) == seed([READ, write], "-t", 3)
    assert len({seed([write]), seed([write], "--seed", 2), seed([{**write, "id": "other"}])}) == 3


@pytest.mark.parametrize("how, cause", [
    ("input", "line 3 is odd"), ("other", "index 7"), ("memory", "out of memory"),
    ("integer", "not a std::exception"), ("silent", "did not set its output 'numbers'"),
])
def test_a_stage_that_throws_is_named_and_spoils_nothing(tmp_path, how, cause):
    Probe(tmp_path).run()
    before = results(tmp_path / "out")
    steps = [READ, {**WRITE, "in": {}}, {"id": "bad", "use": "probe.fail"}, {**SHARE, "in": {"numbers": "bad"}}]
    message = Probe(tmp_path, steps).run("--set", f"bad.how={how}", status=1).stderr
    assert "step 'bad' (probe.fail)" in message and cause in message
    assert results(tmp_path / "out") == before


def test_a_run_replaces_only_what_an_earlier_run_wrote(tmp_path):
    probe = Probe(tmp_path)
    probe.run()
    for mine in ["notes.txt", "tables/mine.txt"]:
        (probe.out / mine).write_text("mine")
    log = probe.run("--set", "write.name=new").stderr
    assert log.index("mine.txt: not from an earlier run") < log.index("runs") and "numbers.txt" not in log
    assert sorted(os.listdir(probe.out / "tables")) == ["mine.txt", "new.txt"]
    assert "mine.txt: is in the way" in probe.run("--set", "write.name=mine", status=1).stderr
    assert (probe.out / "notes.txt").read_text() == (probe.out / "tables/mine.txt").read_text() == "mine"


def test_a_result_of_another_kind_stays_until_one_of_its_own_kind_replaces_it(tmp_path):
    probe = Probe(tmp_path)
    probe.run()
    for samples in (2, 1):
        magloom("run", "simulate", "--genome-length", 1000, "--samples", samples, "-o", probe.out)
    assert probe.numbers() and (probe.out / "s1.sam").exists() and not (probe.out / "s2.sam").exists()
    probe.run("--set", "write.name=new")
    assert os.listdir(probe.out / "tables") == ["new.txt"] and (probe.out / "s1.sam").exists()


@pytest.mark.parametrize("name", ["seed.txt", "run.json", "tables"])
def test_a_users_file_of_a_results_name_stops_the_run_at_once(tmp_path, name):
    probe = Probe(tmp_path, [{"id": "first", "use": "probe.pass"}, READ, SHARE, WRITE])
    probe.out.mkdir()
    (probe.out / name).write_text("{}")
    done = probe.run(status=1)
    assert "in the way" in done.stderr and done.stdout == ""
    assert os.listdir(probe.out) == [name]


@pytest.mark.parametrize("given", ["out/tables/numbers.txt", "out/tables", "link"])
def test_an_input_that_would_be_replaced_is_refused(tmp_path, given):
    probe = Probe(tmp_path)
    probe.run()
    (tmp_path / "link").symlink_to(probe.out / "seed.txt")
    probe.file = tmp_path / given
    assert "is an input, and this run would replace it" in probe.run(status=1).stderr


def test_standard_input_that_would_be_replaced_is_refused(tmp_path):
    probe = Probe(tmp_path)
    probe.run()
    probe.file = "-"
    with open(probe.out / "tables/numbers.txt") as result:
        assert "this run would replace it" in probe.run(stdin=result, status=1).stderr


def test_a_result_file_cannot_leave_the_folder(tmp_path):
    assert "cannot be part of a file name" in Probe(tmp_path).run("--set", "write.name=../../x", status=1).stderr


def test_two_runs_cannot_share_a_folder(tmp_path):
    probe = Probe(tmp_path)
    probe.out.mkdir()
    other_run = os.open(probe.out, os.O_RDONLY)
    fcntl.flock(other_run, fcntl.LOCK_EX)
    assert "another run" in probe.run(status=1).stderr
    os.close(other_run)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_run_leaves_the_earlier_result(tmp_path, number):
    probe = Probe(tmp_path, [READ, {**WRITE, "in": {"matrices": "read.numbers"}}, SHARE])
    probe.run()
    before = results(probe.out)
    probe.file.write_text("5 0\n")
    probe.run(env={**os.environ, "PROBE_SIGNAL": str(int(number))}, status=-number,
              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert results(probe.out) == before


def test_a_full_disk_leaves_the_earlier_result(tmp_path):
    probe = Probe(tmp_path)
    probe.run()
    before = results(probe.out)
    probe.file.write_text("1 0\n" * 10_000)
    done = probe.run(status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert "numbers.txt: cannot be written" in done.stderr
    assert results(probe.out) == before


def test_a_memory_limit_that_was_not_kept_is_reported(tmp_path):
    assert "needs more memory" in Probe(tmp_path).run("--memory", "2M").stderr
    assert "needs more memory" not in Probe(tmp_path).run("--memory", "2G").stderr


def test_threads_default_to_what_the_job_is_allowed(tmp_path):
    probe = Probe(tmp_path)
    probe.run(preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert run_record(probe.out)["threads"] == 1


def test_a_terminal_gets_a_progress_bar_and_a_file_plain_lines(tmp_path):
    probe = Probe(tmp_path)
    assert "\r" not in magloom(*probe.words(), "--plugin-dir", PLUGINS).stderr
    probe.file = "-"
    screen, terminal = pty.openpty()
    with subprocess.Popen([MAGLOOM, *probe.words(), "--plugin-dir", PLUGINS], stdin=subprocess.PIPE,
                          stderr=terminal) as waiting_for_input:
        os.close(terminal)
        shown = b""
        while b"\rread [" not in shown:
            shown += os.read(screen, 1000)
        waiting_for_input.communicate(b"1 0\n")
    assert waiting_for_input.returncode == 0


def test_a_flag_before_the_pipeline_is_explained(tmp_path):
    probe = Probe(tmp_path)
    assert "name the pipeline first" in magloom("run", "--file", probe.file, probe.pipeline, status=2).stderr


def test_memory_without_a_unit_is_refused(tmp_path):
    assert "give a unit" in Probe(tmp_path).run("--memory", 16, status=2).stderr


def test_output_that_cannot_be_printed_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run([MAGLOOM, "list"], stdout=full, stderr=subprocess.DEVNULL).returncode == 1
