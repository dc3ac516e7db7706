import os
import shutil

import pytest

from driver import magloom, run_record
from probe import PLUGINS, Probe


@pytest.mark.parametrize("plugin, cause", [
    ("old_abi", "built for plugin ABI 0"),
    ("other_library", "another C++ standard library"),
    ("no_stamp", "no MAGLOOM_PLUGIN"),
    ("undefined_symbol", "defined_nowhere"),
    ("throws_when_loaded", "no licence file"),
    ("repeated_port", "declares 'token' twice"),
])
def test_a_broken_plugin_is_named_with_its_cause(tmp_path, plugin, cause):
    message = Probe(tmp_path, [{"id": "first", "use": f"{plugin}.idle"}]).mistakes()
    assert "step 'first'" in message and f"{plugin}.so" in message and cause in message


@pytest.mark.parametrize("damage, cause", [
    (lambda library: b"", "not a shared library"),
    (lambda library: b"some text\n" * 50, "not a shared library"),
    (lambda library: library[:len(library) // 2], "cut short"),
])
def test_a_corrupt_plugin_does_not_crash_the_host(tmp_path, damage, cause):
    (tmp_path / "probe.so").write_bytes(damage((PLUGINS / "probe.so").read_bytes()))
    message = magloom("describe", "probe.share", "--plugin-dir", tmp_path, status=2).stderr
    assert str(tmp_path / "probe.so") in message and cause in message


def test_a_renamed_plugin_is_refused(tmp_path):
    shutil.copy(PLUGINS / "probe.so", tmp_path / "other.so")
    assert "must be probe.so" in magloom("describe", "other.share", "--plugin-dir", tmp_path, status=2).stderr


def test_near_names_are_suggested(tmp_path):
    message = Probe(tmp_path, [{"id": "a", "use": "prob.read"}, {"id": "b", "use": "probe.shar"}]).mistakes()
    assert "no plugin prob.so" in message and "did you mean 'probe'" in message
    assert "did you mean 'probe.share'" in message


def test_types_of_one_name_and_two_layouts_do_not_connect(tmp_path):
    steps = [{"id": "a", "use": "probe.pass"}, {"id": "b", "use": "other_layout.idle", "in": {"token": "a"}}]
    assert "disagree on the layout of probe.token/1" in Probe(tmp_path, steps).mistakes()


def test_plugins_are_found_through_the_environment_and_broken_neighbours_do_no_harm(tmp_path):
    probe = Probe(tmp_path)
    magloom(*probe.words(), env={**os.environ, "MAGLOOM_PLUGIN_PATH": f"{tmp_path}/none::{PLUGINS}"})
    assert run_record(probe.out)["plugins"]["probe"]["version"] == "2.5"


def test_list_and_describe_show_the_declarations():
    listing = magloom("list", "--plugin-dir", PLUGINS).stdout
    assert "Divides by the sum." in listing and "metabcc-lr" in listing and "built for plugin ABI 0" in listing
    description = magloom("describe", "probe.share", "--plugin-dir", PLUGINS).stdout
    assert "magloom.matrix/1" in description and "Multiplies. [integer from 1 up to 100, default 1]" in description
