"""The Snakemake workflow, run by Snakemake on three samples."""

import os
import re
import sys

from depth_cases import depth_columns
from driver import MAGLOOM, PROJECT, call, run, table

# Flye takes minutes on the smallest genome. This stands in for it, and writes its arguments as the assembly.
FLYE_STAND_IN = f"""#!{sys.executable}
import pathlib, sys
folder = pathlib.Path(sys.argv[sys.argv.index("--out-dir") + 1])
(folder / "assembly.fasta").write_text("\\t".join(sys.argv[1:]))
"""


def snakemake(folder, *words, status=0):
    done = call("snakemake", "--snakefile", PROJECT / "workflow/Snakefile", "--cores", 2, *words, "--config",
                f"magloom={MAGLOOM}", "sheet=my data/samples.csv", "flye=./flye", "flye_reads=nano-hq",
                "bin_options=--prefix day.1",  # A dot must not end a bin's name.
                cwd=folder, status=status, env=os.environ | {"XDG_CACHE_HOME": str(folder / "cache")})
    return done.stdout + done.stderr


def jobs_in(log):
    return sorted(re.findall(r"^(?:rule|checkpoint) (sketch|depth|binning):", log, re.MULTILINE))


def write_sheet(folder, community, text):
    (folder / "my data").mkdir()
    for path in community.iterdir():
        (folder / "my data" / path.name).symlink_to(path)
    (folder / "my data/samples.csv").write_text(text, encoding="utf-8-sig", newline="\r\n")


def test_a_cohort_of_three(tmp_path, community):
    write_sheet(tmp_path, community, "Sample,reads_1,reads_2,long_reads,contigs,graph,bins,notes\n"
                                     "gut,s1_1.fastq,s1_2.fastq,,contigs.fasta,graph.gfa,,day 1\n"
                                     "skin,s2_1.fastq,s2_2.fastq,,contigs.fasta,,bins.tsv,\n"
                                     "soil,,,reads.fastq,,,,\n")
    (tmp_path / "flye").write_text(FLYE_STAND_IN)
    (tmp_path / "flye").chmod(0o755)
    assert jobs_in(snakemake(tmp_path)) == ["binning"] * 3 + ["depth"] * 2 + ["sketch"] * 3
    results = tmp_path / "results"

    run("depth", "--contigs", community / "contigs.fasta", "-o", tmp_path / "direct",
        "--reads", *sorted(community.glob("s[12]_?.fastq")), community / "reads.fastq")
    for assembly in ("gut", "skin"):
        columns = depth_columns(results / "depth" / assembly)
        assert list(columns) == ["gut", "skin", "soil"]
        assert list(columns.values()) == list(depth_columns(tmp_path / "direct").values())

    header, *rows = table(results / "cohort.tsv")
    summary = [dict(zip(header, row)) for row in rows]
    assert [(row["sample"], row["pipeline"], row["bins"]) for row in summary] == [
        ("gut", "bin-contigs", "4"), ("skin", "refine-bins", "4"), ("soil", "bin-reads", "4")]
    assert all(float(row["binned_percent"]) > 90 for row in summary)

    for reads in (results / "binning/soil/bins").iterdir():
        [arguments] = table(results / "flye/soil" / reads.stem / "assembly.fasta")
        assert arguments[:3] == ["--meta", "--nano-hq", str(reads.relative_to(tmp_path))]

    assert "Nothing to be done" in snakemake(tmp_path, "--dry-run")
    with (tmp_path / "my data/samples.csv").open("a") as sheet:
        sheet.write("water,s1_1.fastq\n")
    planned = jobs_in(snakemake(tmp_path, "--dry-run", "results/cohort.tsv"))
    assert planned == ["binning"] * 2 + ["depth"] * 2 + ["sketch"]


def test_a_faulty_sheet_stops_the_workflow_before_any_job(tmp_path, community):
    write_sheet(tmp_path, community, "sample,reads\ngut,lost.fastq\n")
    assert "samples.csv, line 2: there is no" in snakemake(tmp_path, status=1)
    assert not (tmp_path / "results").exists()
