"""The sample sheet, memory requests and summary table of the cohort workflow."""

import csv
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

# Columns that are passed on as the magloom flag of the same name.
FLAG_COLUMNS = ("assembly", "contigs", "graph", "paths", "bins")
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"
# Of the files in an assembler's folder, those that magloom may take as the contigs.
CONTIG_FILES = ("contigs.fasta*", "final.contigs.fa*", "assembly.fasta*")


class SheetError(Exception):
    pass


@dataclass
class Sample:
    name: str
    short_reads: list[str] = field(default_factory=list)
    long_reads: list[str] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)

    @property
    def reads(self) -> list[str]:
        return self.short_reads + self.long_reads

    @property
    def pipeline(self) -> str | None:
        """None for a sample that only lends its depth to the others."""
        if "assembly" in self.flags or "contigs" in self.flags:
            return "refine-bins" if "bins" in self.flags else "bin-contigs"
        return "bin-reads" if self.long_reads else None

    def arguments(self, columns: Iterable[str] = FLAG_COLUMNS) -> list[str]:
        return [word for column in columns if column in self.flags for word in (f"--{column}", self.flags[column])]

    def contig_files(self) -> list[str]:
        if "contigs" in self.flags:
            return [self.flags["contigs"]]
        folder = Path(self.flags["assembly"])
        return sorted(str(path) for pattern in CONTIG_FILES for path in folder.glob(pattern)) or [str(folder)]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def sheet_entries(magloom: str, path: str) -> list[dict[str, str]]:
    """The line, sample, title and path of each cell that names a file, as magloom reads the sheet."""
    pipeline = Path(__file__).with_name("list-sheet.json")
    titles = ",".join(["reads", "reads_1", "reads_2", "fastq", "fastq_1", "fastq_2", "long_reads", *FLAG_COLUMNS])
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([magloom, "run", pipeline, "--sheet", Path(path).absolute(), "--columns", titles,
                               "-o", folder, "-t", "1", "-q"], stderr=subprocess.PIPE, text=True)
        if done.returncode != 0:
            raise SheetError(done.stderr)
        return read_table(Path(folder, "sheet.tsv"))


def read_sheet(magloom: str, path: str) -> dict[str, Sample]:
    """Rows of one sample add up."""
    samples: dict[str, Sample] = {}
    for entry in sheet_entries(magloom, path):
        name, title, place = entry["sample"], entry["title"], f"{path}, line {entry['line']}"
        if not re.fullmatch(NAME_PATTERN, name):
            raise SheetError(f"{place}: '{name}' cannot name a folder: use letters, digits and _ . + -")
        sample = samples.setdefault(name, Sample(name))
        file = str(Path(entry["path"]))
        if title not in FLAG_COLUMNS:
            (sample.long_reads if title == "long_reads" else sample.short_reads).append(file)
        elif sample.flags.setdefault(title, file) != file:
            raise SheetError(f"{place}: sample {name} has two different entries under '{title}'")
    for sample in samples.values():
        if sample.flags and not {"assembly", "contigs"} & sample.flags.keys():
            raise SheetError(f"{path}: sample {sample.name} has a graph or bins, but no 'assembly' or 'contigs'")
    if not any(sample.reads for sample in samples.values()):
        raise SheetError(f"{path}: no sample has anything under 'reads', 'reads_1', 'reads_2' or 'long_reads'")
    return samples


def megabases(paths: Iterable[str]) -> float:
    """From the sizes of sequence files: FASTQ is half qualities, and gzip packs FASTA to 30% and FASTQ to 20%."""
    total = 0.0
    for path in map(Path, paths):
        is_fastq = bool({".fq", ".fastq"} & set(path.suffixes))
        is_packed = path.suffix in (".gz", ".bgz", ".bam", ".cram")
        bases_per_byte = (2.5 if is_packed else 0.5) if is_fastq else (3.4 if is_packed else 1.0)
        total += path.stat().st_size * bases_per_byte / 1e6
    return total


def memory_mb(job: str, sample: Sample, sample_count: int, threads: int) -> int:
    """docs/cohorts.md compares these with measured peaks. The fixed parts also cover Snakemake itself."""
    if job == "sketch":
        return 200 + 20 * threads
    if job == "bin-reads":
        return round(600 + 50 * threads + 0.4 * megabases(sample.long_reads))
    # A contig is taken to have 500 bases, as in a fragmented short-read assembly.
    assembly = megabases(sample.contig_files())
    if job == "depth":
        return round(200 + 100 * threads + assembly * (1.2 + 0.05 * threads + 0.025 * sample_count))
    return round(400 + 100 * threads + assembly * (4 + 0.05 * sample_count))


def flye_memory_mb(reads: Iterable[str]) -> int:
    return round(4000 + 10 * megabases(reads))


def summarise(sample: Sample, folder: Path) -> list[object]:
    with (folder / "assignments.tsv").open(newline="") as table:
        lengths = [int(row["length"]) for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)]
    bins = read_table(folder / "summary.tsv")
    sizes = [int(row["bases"]) for row in bins]
    return [sample.name, sample.pipeline, len(lengths), sum(lengths), len(bins), sum(sizes),
            f"{100 * sum(sizes) / max(sum(lengths), 1):.1f}", round(statistics.median(sizes or [0]))]


def write_summary(path: str, samples: Mapping[str, Sample], folders: Mapping[str, Path]) -> None:
    with open(path, "w", newline="") as table:
        writer = csv.writer(table, delimiter="\t", lineterminator="\n")
        writer.writerow(["sample", "pipeline", "sequences", "bases", "bins", "binned_bases", "binned_percent",
                         "median_bin_bases"])
        writer.writerows(summarise(samples[name], folder) for name, folder in folders.items())
