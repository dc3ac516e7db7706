import pytest

from driver import PROJECT, magloom
from probe import PLUGINS, READ, SHARE, WRITE, Probe


@pytest.mark.parametrize("change, cause", [
    ({"in": {"numbers": "read.groups"}}, "takes magloom.matrix/1, but 'read.groups' is magloom.labels/1"),
    ({"in": {"numbers": "read"}}, "name one of read.numbers, read.groups"),
    ({"in": {"numbers": "read.number"}}, "did you mean 'numbers'"),
    ({"in": {"numbers": "write"}}, "no earlier step 'write'"),
    ({"in": {"numbers": "$fil"}}, "did you mean 'file'"),
    ({"in": {"numbers": ["read.numbers", "read.numbers"]}}, "takes 1 source, not 2"),
    ({"in": {}}, "input 'numbers' is not connected"),
    ({"parms": {}}, "unknown key 'parms'; did you mean 'params'"),
    ({"params": {"factr": 2}}, "did you mean 'factor'"),
    ({"params": {"factor": 101}}, "must be at most 100"),
    ({"params": {"factor": 0}}, "must be at least 1"),
    ({"params": {"factor": 1.5}}, "must be a whole number"),
    ({"params": {"factor": "2"}}, "must be a whole number, not the text '2'"),
    ({"params": {"factor": None}}, "not null"),
    ({"per": "read.numbers"}, "'per' takes magloom.labels/1"),
])
def test_a_mistake_names_the_file_the_step_and_the_cause(tmp_path, change, cause):
    message = Probe(tmp_path, [READ, {**SHARE, **change}, WRITE]).mistakes()
    assert "pipeline.json, step 'share'" in message and cause in message
    assert "problems" not in message


def test_all_mistakes_are_reported_before_any_work(tmp_path):
    steps = [{"id": "first", "use": "probe.pass"}, READ, READ, {**SHARE, "params": {"factor": 0}},
             {"id": "lost", "use": "absent.stage"}, {**WRITE, "in": {"matrices": "lost"}}]
    probe = Probe(tmp_path, steps)
    probe.file.unlink()
    done = probe.run("--set", "share.factor=x", status=2)
    assert "5 problems" in done.stderr
    for cause in ["same id", "at least 1", "absent.so", "not the text 'x'", "numbers.txt: No such file"]:
        assert cause in done.stderr
    assert done.stdout == "" and not probe.out.exists()


@pytest.mark.parametrize("text, cause", [
    ('{"steps": [{"id": "a", "use": "probe.pass", "params": {"round": 1, "round": 2}}]}',
     "step 'a': duplicate key 'round'"),
    ('{"steps": [\n{"id": "a",}]}', "line 2"),
    ("", "not valid JSON"),
    ("[]", "must hold a JSON object"),
    ("{}", "key 'steps' is missing"),
    ('{"steps": [3]}', "step 1: must be an object"),
    ('{"steps": [{"id": "a/b", "use": "probe.pass"}]}', "not a valid name"),
    ('{"inputs": {"seed": {}}, "steps": [{"id": "a", "use": "probe.pass"}]}', "--seed is taken"),
    ('{"steps": [{"id": "a", "use": "pipeline.json"}]}', "uses itself"),
    ("[" * 100_000, "nested more than 16 deep"),
    (" " * 300_000, "larger than 256 KiB"),
], ids=lambda value: value[:30])
def test_a_malformed_file_is_refused(tmp_path, text, cause):
    probe = Probe(tmp_path)
    probe.pipeline.write_text(text)
    message = probe.mistakes()
    assert "pipeline.json" in message and cause in message


def test_a_file_saved_on_windows_is_read(tmp_path):
    probe = Probe(tmp_path)
    probe.pipeline.write_bytes(b"\xef\xbb\xbf" + probe.pipeline.read_bytes().replace(b", ", b",\r\n"))
    assert "3 steps" in magloom("check", probe.pipeline, "--plugin-dir", PLUGINS).stdout


@pytest.mark.parametrize("words, cause", [
    (["--facter", "2"], "did you mean '--factor'"),
    (["--factor", "200"], "--factor: parameter 'factor' must be at most 100"),
    (["--set", "shar.factor=2"], "did you mean 'share.factor'"),
    (["--set", "share.factor"], "STEP.PARAM=VALUE"),
    (["-t", "0"], "--threads"),
    (["--seed", "-1"], "--seed"),
    (["stray"], "'stray' belongs to no flag"),
])
def test_bad_usage_exits_with_2(tmp_path, words, cause):
    assert cause in Probe(tmp_path, options={"factor": {"sets": "share.factor"}}).run(*words, status=2).stderr


def test_a_missing_file_is_bad_input_and_a_missing_flag_bad_usage(tmp_path):
    message = magloom("run", "metabcc-lr", "--reads", "gone.fq", "-o", tmp_path, status=1).stderr
    assert "gone.fq: No such file" in message
    assert "--reads" in magloom("run", "metabcc-lr", "-o", tmp_path, status=2).stderr
    assert "did you mean 'metabcc-lr'" in magloom("run", "metabcc", status=2).stderr


def test_help_shows_a_pipelines_own_flags(tmp_path):
    text = Probe(tmp_path, options={"factor": {"sets": "share.factor", "default": 7}}).run("--help").stdout
    assert "--file" in text and "Multiplies." in text and "default 7" in text


def test_the_wiring_is_drawn(tmp_path):
    dot = magloom("describe", Probe(tmp_path).pipeline, "--dot", "--plugin-dir", PLUGINS).stdout
    assert dot.startswith("digraph") and '"read" -> "share"' in dot and '"$file" -> "read"' in dot


@pytest.mark.parametrize("what, file", [("reference", "docs/reference.md"),
                                        ("schema", "pipelines/pipeline.schema.json")])
def test_generated_files_are_current(what, file):
    is_current = magloom("generate", what).stdout == (PROJECT / file).read_text()
    assert is_current, f"run: build/bin/magloom generate {what} > {file}"
