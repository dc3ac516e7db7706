"""An installed magloom works wherever it is moved, for any user, and plugins build against it."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from driver import BUILD, PROJECT, call, results, run_record

NOT_ROOT = {"user": "nobody"} if os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def home():
    """A folder outside the checkout that any user may write to."""
    with tempfile.TemporaryDirectory(prefix="magloom home ") as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


@pytest.fixture(scope="module")
def prefix(home):
    call("cmake", "--install", BUILD, "--prefix", home / "first")
    return (home / "first").rename(home / "moved")


def on_path(prefix):
    return {**os.environ, "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"}


def test_the_tutorial_works_as_written(prefix, home):
    blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs/writing-plugins.md").read_text(), re.DOTALL)
    call("bash", "-euo", "pipefail", "-c", "".join(blocks), cwd=home, env=on_path(prefix))
    project = home / "acme"
    assert str(prefix) in (project / "build/CMakeCache.txt").read_text()
    assert {"use": "acme.linkage", "status": "ran"}.items() <= next(
        step for step in run_record(project / "out")["steps"] if step["id"] == "by_composition").items()
    assert json.loads((project / "out/scores.json").read_text())["f1"] > 80

    call(prefix / "bin/magloom", "run", "pipeline.json", "--plugin-dir", "build", "--reads", "data/reads.fastq",
         "-o", "by-gc", cwd=project)
    assert list(project.glob("by-gc/bins/*.fastq"))
    assert "exists already" in call(prefix / "bin/magloom", "new-plugin", "acme", cwd=home, status=1).stderr


def test_the_package_runs_every_pipeline_for_an_ordinary_user(home):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", home / "package", "-D",
         "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
    [package] = home.glob("package/*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends").stdout
    assert all(library in depends for library in ["libhts", "libtbb", "libisal", "libhwy", "libspdlog"])
    call("dpkg-deb", "--extract", package, home / "root")
    assert list(home.glob("root/usr/share/man/man1/magloom.1*"))

    program = home / "root/usr/bin/magloom"
    call(shutil.copy(PROJECT / "scripts/run-demo", home), program, "demo", cwd=home, **NOT_ROOT)
    for words in [["depth", "--contigs", "contigs.fasta", "--bam", "s1.sam"], ["sketch", "--reads", "reads.fastq"]]:
        call(program, "run", *words, "-o", home / words[0], cwd=home / "demo/data", **NOT_ROOT)
    for out in [home / "demo/bin-reads", home / "depth", home / "sketch"]:
        assert all(plugin["file"].startswith(str(home)) for plugin in run_record(out)["plugins"].values())


def test_a_read_only_folder_is_reported(prefix, home):
    (home / "locked").mkdir(mode=0o555)
    message = call(prefix / "bin/magloom", "run", "simulate", "-o", home / "locked", status=1, **NOT_ROOT).stderr
    assert "Permission denied" in message and "locked" in message


def test_a_result_with_a_read_only_part_stays_whole(prefix, home):
    program = prefix / "bin/magloom"
    words = [program, "run", "bin-contigs", "--contigs", home / "small/contigs.fasta", "-o", home / "kept"]
    call(program, "run", "simulate", "--samples", 0, "-o", home / "small", **NOT_ROOT)
    call(*words, **NOT_ROOT)
    before = results(home / "kept")
    (home / "kept/bins").chmod(0o555)
    assert "Permission denied" in call(*words, "--prefix", "new", status=1, **NOT_ROOT).stderr
    assert results(home / "kept") == before


@pytest.mark.parametrize("line, expected", [
    ("desc", ["describe"]), ("run meta", ["metabcc-lr", "metamvgl"]), ("describe tsne", ["tsne.embed"]),
    ("run metabcc-lr --re", ["--reads", "--resume"]),
])
def test_the_shell_completes(prefix, line, expected):
    script = 'source "$0"; COMP_WORDS=(magloom "$@"); COMP_CWORD=$#; _magloom magloom "${!#}"; echo "${COMPREPLY[@]}"'
    completions = prefix / "share/bash-completion/completions/magloom"
    offered = call("bash", "-c", script, completions, *line.split(), env=on_path(prefix)).stdout
    assert sorted(offered.split()) == expected
