"""Under `ulimit -v`, work that fits is done, and the rest is refused in plain words."""

import os
import subprocess

import pytest

from driver import MAGLOOM, address_space, magloom, needs_no_sanitizer, results, run, run_record, write_pipeline

pytestmark = needs_no_sanitizer


def jobs(data):
    return {"bin-reads": ["--reads", data / "reads.fastq"], "metabcc-lr": ["--reads", data / "reads.fastq"],
            "refine-bins": ["--contigs", data / "contigs.fasta", "--graph", data / "graph.gfa", "--bins",
                            data / "bins.tsv", "--bam", data / "s1.sam", "--reads", data / "s2_1.fastq"]}


@pytest.mark.parametrize("pipeline", ["bin-reads", "metabcc-lr", "refine-bins"])
def test_many_threads_fit_into_a_gigabyte(community, tmp_path, pipeline):
    words = [pipeline, *jobs(community)[pipeline]]
    run(*words, "-o", tmp_path / "free")
    run(*words, "-o", tmp_path / "limited", "-t", 32, **address_space(1000))
    assert results(tmp_path / "limited") == results(tmp_path / "free")


@pytest.mark.parametrize("threads", [2, 32])
@pytest.mark.parametrize("pipeline", ["bin-reads", "refine-bins"])
def test_too_little_memory_is_called_so(community, tmp_path, pipeline, threads):
    for megabytes in (32, 40, 50, 70, 110):
        words = [MAGLOOM, "run", pipeline, *jobs(community)[pipeline], "-o", tmp_path / "out", "-t", str(threads)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=300, **address_space(megabytes))
        assert done.returncode == 0 or (done.returncode == 1 and "out of memory" in done.stderr), done.stderr
        assert done.returncode == 1 or megabytes > 32


def test_the_default_threads_fit_the_address_space(tmp_path):
    run("simulate", "--genome-length", 1000, "-o", tmp_path, **address_space(100))
    assert run_record(tmp_path)["threads"] == 1


def run_on_endless(text, words, megabytes):
    """Standard input is what the shell command `text` prints, which never ends."""
    with subprocess.Popen(text, shell=True, stdout=subprocess.PIPE) as source:
        return magloom(*words, stdin=source.stdout, status=2 if words[0] == "check" else 1,
                       **address_space(megabytes)).stderr


@pytest.mark.parametrize("text", ["yes '>a\nA'", "echo '>a'; yes ACGTACGTACGTACGTACGTACGT"], ids=["count", "length"])
def test_endless_sequences_are_refused(tmp_path, text):
    message = run_on_endless(text, ["run", "bin-reads", "--reads", "-", "--no-sequences", "-o", tmp_path / "out"], 200)
    assert "(sequences.load)" in message and "out of memory" in message


@pytest.mark.skipif(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 8e9, reason="it takes 4 GB")
@pytest.mark.parametrize("start, words, cause", [
    (">a", ["bin-reads", "--no-sequences", "--reads"], "-, record 1 (a): has more than 1073741824 bases"),
    ("@a", ["bin-reads", "--no-sequences", "--reads"], "-, record 1 (a): has more than 1073741824 bases"),
    ("a,b", ["evaluate", "--truth", __file__, "--bins"], "-, line 2: is longer than 2 GiB")],
    ids=["FASTA", "FASTQ", "table"])
def test_an_endless_line_is_refused_at_its_limit(tmp_path, start, words, cause):
    text = f"echo '{start}'; tr '\\0' A < /dev/zero"
    assert cause in run_on_endless(text, ["run", *words, "-", "-o", tmp_path / "out"], 4000)


def test_too_many_samples_are_refused_before_any_is_read(tmp_path):
    samples = range(65_537)
    (tmp_path / "0").write_text("not a sequence")
    for sample in samples[1:]:
        (tmp_path / str(sample)).touch()
    (tmp_path / "sheet").write_text("".join(f"s{sample},{sample}\n" for sample in samples))
    done = run("bin-reads", "--sample-sheet", "sheet", "-o", "out", cwd=tmp_path, status=1, **address_space(300))
    assert "more than 65536 samples" in done.stderr


def test_an_endless_pipeline_is_refused():
    assert "larger than 256 KiB" in run_on_endless("yes ' '", ["check", "/dev/stdin"], 100)


@pytest.mark.parametrize("levels, width, last, cause", [
    (2, 1, "0.json", "uses itself"), (20, 1, "samples.resolve", "at most 16 deep"),
    (14, 10, "samples.resolve", "at most 1000 steps")])
def test_pipelines_within_pipelines_are_bounded(tmp_path, levels, width, last, cause):
    for level in range(levels):
        inner = f"{level + 1}.json" if level + 1 < levels else last
        write_pipeline(tmp_path / f"{level}.json", [{"id": f"s{i}", "use": inner} for i in range(width)])
    assert cause in magloom("check", tmp_path / "0.json", status=2, **address_space(100)).stderr


def test_an_option_that_is_handed_down_many_times_takes_no_memory(tmp_path):
    for level in range(10):
        inner = f"{level + 1}.json" if level < 9 else "samples.resolve"
        write_pipeline(tmp_path / f"{level}.json", [{"id": "s", "use": inner}],
                       options={"sample": {"sets": ["s.sample"] * 100}})
    assert "no mistakes" in magloom("check", tmp_path / "0.json", **address_space(100)).stdout
