import os
import shutil
import signal

import pytest

from driver import magloom, results, run_record
from probe import PLUGINS, READ, SHARE, WRITE, Probe


def reasons(probe):
    """Why each step ran, or "reused"."""
    return {step["id"]: step.get("reason", step["status"]) for step in run_record(probe.out)["steps"]}


def test_a_changed_parameter_reruns_only_what_it_affects(tmp_path):
    probe = Probe(tmp_path)
    probe.run("--set", "share.factor=8")
    fresh = results(probe.out)
    probe.run()
    log = probe.run("--resume", "--set", "share.factor=8").stderr
    assert reasons(probe) == {"read": "reused", "share": "parameter 'factor' changed", "write": "it writes results"}
    assert "share: runs, because parameter 'factor' changed" in log
    assert results(probe.out) == fresh


def test_a_killed_run_is_continued(tmp_path):
    probe = Probe(tmp_path)
    probe.run(env={**os.environ, "PROBE_SIGNAL": "9"}, status=-signal.SIGKILL)
    assert not (probe.out / "run.json").exists()
    probe.run("--resume", "--set", "share.factor=8")
    assert reasons(probe)["read"] == "reused" and probe.numbers() == [["1", "1", "3", "3"]]


def test_a_changed_input_is_noticed_though_its_size_and_date_are_the_same(tmp_path):
    probe = Probe(tmp_path)
    probe.run()
    status = probe.file.stat()
    probe.file.write_text("3 0\n3 1\n1 0\n1 -1\n")
    os.utime(probe.file, ns=(status.st_atime_ns, status.st_mtime_ns))
    probe.run("--resume")
    assert reasons(probe)["read"] == "input 'file' changed" and reasons(probe)["share"] == "input 'numbers' changed"
    assert probe.numbers()[0][0] == "0.375"


def test_a_changed_plugin_or_seed_is_noticed(tmp_path):
    probe = Probe(tmp_path)
    shutil.copy(PLUGINS / "probe.so", tmp_path)
    magloom(*probe.words(), "--plugin-dir", tmp_path)
    with open(tmp_path / "probe.so", "ab") as library:
        library.write(b"\0")
    magloom(*probe.words(), "--plugin-dir", tmp_path, "--resume", "--seed", 2)
    assert reasons(probe)["read"] == "the plugin and the seed changed"


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:20] + b"\xff" + data[21:],
                                    lambda _: b""])
def test_no_damaged_checkpoint_is_reused(tmp_path, damage):
    probe = Probe(tmp_path)
    probe.run()
    fresh = results(probe.out)
    for name in ["share", "share.shares"]:
        file = probe.out / ".magloom/checkpoints" / name
        file.write_bytes(damage(file.read_bytes()))
        probe.run("--resume")
        assert "checkpoint" in reasons(probe)["share"] and results(probe.out) == fresh


def test_an_unsaved_artifact_is_made_again_only_if_it_is_needed(tmp_path):
    probe = Probe(tmp_path, [{"id": "a", "use": "probe.pass"}, {"id": "b", "use": "probe.pass", "in": {"token": "a"}}])
    probe.run()
    assert probe.run("--resume").stdout == ""
    probe.run("--resume", "--set", "b.round=1")
    assert reasons(probe)["a"] == "'a.token' is needed, and is not kept in a checkpoint"


def test_a_pipe_is_never_taken_for_the_same_data(tmp_path):
    probe = Probe(tmp_path)
    probe.file = "-"
    probe.run(input="1 0\n")
    probe.run("--resume", input="1 0\n1 0\n")
    assert probe.numbers() == [["0.5", "0.5"]]


def test_a_reused_step_keeps_its_warnings(tmp_path):
    probe = Probe(tmp_path, [READ, SHARE, WRITE])
    probe.file.write_text("-1 0\n")
    probe.run()
    assert "the sum is negative" in probe.run("--resume").stderr
    assert reasons(probe)["share"] == "reused"


def test_checkpoints_can_be_left_out(tmp_path):
    probe = Probe(tmp_path)
    probe.run("--no-checkpoints")
    assert sorted(os.listdir(probe.out)) == ["run.json", "seed.txt", "tables"]
