"""Every way of saving reads gives the same result, and every damaged file an error."""

import gzip
import random
import resource

import pytest

from driver import call, records, results, run, table, write_pipeline, written_records


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """Loads reads, and writes them as one bin, with their composition."""
    return write_pipeline(tmp_path_factory.mktemp("pipeline") / "copy.json", [
        {"id": "load", "use": "parts/load-reads", "in": {"reads": "$reads"}},
        {"id": "profile", "use": "composition.profile", "in": {"reads": "load.reads"}},
        {"id": "dump", "use": "table.write-matrix", "in": {"items": "load.items", "matrix": "profile"}},
        {"id": "write", "use": "parts/write-results",
         "in": {"items": "load.items", "files": "load.files", "bins": "load.usable"}},
    ], inputs={"reads": {"many": True}})


def fastq(reads):
    return "".join(f"@{header}\n{bases}\n+\n{qualities}\n" for header, bases, qualities in reads).encode()


@pytest.fixture(scope="module")
def saved(community, tmp_path_factory):
    """A folder with the same 400 reads in several formats."""
    folder = tmp_path_factory.mktemp("saved")
    reads = records(community / "reads.fastq")[:400]
    plain = folder / "plain"
    plain.write_bytes(fastq(reads))
    (folder / "crlf").write_bytes(b"\xef\xbb\xbf" + fastq(reads).replace(b"\n", b"\r\n"))
    (folder / "gzip").write_bytes(gzip.compress(fastq(reads), 1))
    (folder / "members").write_bytes(b"".join(gzip.compress(fastq(part), 1) for part in (reads[:9], [], reads[9:])))
    call("bgzip", "--keep", "-l", 1, plain)
    (folder / "plain.gz").rename(folder / "bgzip")
    for form in ["bam", "cram", "sam"]:
        call("samtools", "import", "-0", plain, "-O", form, "-o", folder / form)
    return folder


@pytest.fixture(scope="module")
def clean(pipeline, saved, tmp_path_factory):
    out = tmp_path_factory.mktemp("clean")
    run(pipeline, "--reads", saved / "plain", "-o", out)
    assert records(out / "bins/bin_001.fastq") == records(saved / "plain")
    return results(out)


def run_on(pipeline, file, out, piped, *words, **options):
    if not piped:
        return run(pipeline, "--reads", file, "-o", out, *words, **options)
    with open(file) as stream:
        return run(pipeline, "--reads", "-", "-o", out, *words, stdin=stream, **options)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("form", ["plain", "crlf", "gzip", "members", "bgzip", "bam", "cram", "sam"])
def test_every_format_gives_the_same_bytes(pipeline, saved, clean, tmp_path, form, piped):
    run_on(pipeline, saved / form, tmp_path, piped)
    assert results(tmp_path) == clean


@pytest.mark.parametrize("form", ["gzip", "plain", "misleading"])
def test_a_file_that_is_read_in_sections_gives_the_same_bytes(pipeline, tmp_path, form):
    chance = random.Random(1)
    letters = "ACGT", [chr(code) for code in range(33, 93)]
    reads = [("r", *("".join(chance.choices(kind, k=20_000)) for kind in letters)) for _ in range(40)]
    text = fastq(reads)
    if form == "misleading":  # Wrapped qualities that look like records, so that the cuts prove wrong.
        text = b"@r\n" + b"ACGT" * 2000 + b"\n+\n" + b"@II\nAC\n+\nII\n" * 1000
        reads = [("r", "ACGT" * 2000, "@IIAC+II" * 1000)]
    piece = gzip.compress(text, 1) if form == "gzip" else text
    copies = 18_000_000 // len(piece)
    (tmp_path / "reads").write_bytes(piece * copies)
    for threads in (1, 2):
        run(pipeline, "--reads", tmp_path / "reads", "-o", tmp_path / f"{threads}", "-t", threads)
    assert [read[1:] for read in records(tmp_path / "2/bins/bin_001.fastq")] == [read[1:] for read in reads] * copies
    assert results(tmp_path / "2") == results(tmp_path / "1")


def test_several_files_are_read_in_the_order_given(pipeline, saved, clean, tmp_path):
    reads = records(saved / "plain")
    parts = [tmp_path / f"{9 - i}.fq" for i in range(5)]
    for i, part in enumerate(parts):
        part.write_bytes(fastq(reads[100 * i:100 * i + 100]))
    assert "5.fq holds no sequences" in run(pipeline, "--reads", *parts, "-o", tmp_path / "out", "-t", 4).stderr
    assert results(tmp_path / "out") == clean


def test_empty_reads_may_come_through_a_pipe(pipeline, tmp_path):
    reads = [("a", "", ""), ("b", "ACGT", "IIII"), ("c", "", ""), ("d", "GG", "AB")]
    run(pipeline, "--reads", "-", "-o", tmp_path, input=fastq(reads).decode())
    assert written_records(tmp_path) == reads


def test_qualities_may_start_late_in_a_pipe(pipeline, tmp_path):
    reads = [(f"r{i}", "ACGT" * 5000, ("!" if i < 60 else "I") * 20_000) for i in range(70)]
    sam = "".join(f"{name}\t4\t*\t0\t0\t*\t*\t0\t0\t{bases}\t{'*' if '!' in qualities else qualities}\n"
                  for name, bases, qualities in reads)
    run(pipeline, "--reads", "-", "-o", tmp_path, input="@HD\tVN:1.6\n" + sam)
    assert records(tmp_path / "bins/bin_001.fastq") == reads


def block_ends(data):
    """Of a BGZF file, whose blocks each state their size."""
    ends = [0]
    while ends[-1] < len(data):
        ends.append(ends[-1] + 1 + int.from_bytes(data[ends[-1] + 16:ends[-1] + 18], "little"))
    return ends[1:]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("form, damage", [
    ("plain", lambda data: data[:-100]),
    ("gzip", lambda data: data[:len(data) // 2]),
    ("gzip", lambda data: data[:-4]),
    ("gzip", lambda data: data[:-8] + bytes(4) + data[-4:]),
    ("gzip", lambda data: data + b"other data"),
    ("bgzip", lambda data: data[:len(data) // 2]),
    ("bgzip", lambda data: data[:block_ends(data)[-2]]),
    ("bam", lambda data: data[:len(data) // 2]),
    ("bam", lambda data: data[:block_ends(data)[5]]),
    ("bam", lambda data: data[:5000] + bytes(50) + data[5050:]),
    ("cram", lambda data: data[:len(data) // 2]),
    ("cram", lambda data: data[:-38]),
])
def test_a_damaged_file_gives_an_error_and_no_result(pipeline, saved, tmp_path, form, damage, piped, threads):
    file = tmp_path / "damaged"
    file.write_bytes(damage((saved / form).read_bytes()))
    message = run_on(pipeline, file, tmp_path / "out", piped, "-t", threads, status=1).stderr
    assert f"(sequences.load): {'-' if piped else file}" in message
    assert not list(tmp_path.glob("out/[!.]*"))


def test_aligned_reads_come_out_once_and_as_sequenced(pipeline, tmp_path):
    (tmp_path / "reads.sam").write_text("@SQ\tSN:c\tLN:99\n"
                                        "a\t16\tc\t1\t60\t5M\t*\t0\t0\tAACGN\tABCDE\n"
                                        "a\t2048\tc\t9\t60\t3H2M\t*\t0\t0\tGN\tDE\n")
    run(pipeline, "--reads", tmp_path / "reads.sam", "-o", tmp_path / "out")
    assert written_records(tmp_path / "out") == [("a", "NCGTT", "EDCBA")]


def test_equal_names_are_made_distinct_and_nothing_is_lost(pipeline, tmp_path):
    (tmp_path / "1.fa").write_text(">a first\nacgt\n>a_2\nNNNN\n")
    (tmp_path / "2.fq").write_text("@a second\nGGGG\n+\nIIII\n")
    run(pipeline, "--reads", tmp_path / "1.fa", tmp_path / "2.fq", "-o", tmp_path / "out")
    assert written_records(tmp_path / "out") == [
        ("a first", "acgt", "!!!!"), ("a_2", "NNNN", "!!!!"), ("a_3 second", "GGGG", "IIII")]
    assert [row[2:] for row in table(tmp_path / "out/assignments.tsv") if row[0] == "a_2"] == [
        ["unbinned", "NA", "NA", "no known bases"]]


def test_compressed_bins_are_repeatable_and_named_by_the_prefix(pipeline, saved, tmp_path):
    for form, threads in [("plain", 1), ("bam", 8)]:
        run(pipeline, "--reads", saved / form, "-o", tmp_path / form, "--gzip", "--prefix", "gut", "-t", threads)
    assert results(tmp_path / "plain") == results(tmp_path / "bam")
    assert records(tmp_path / "bam/bins/gut_bin_001.fastq.gz") == records(saved / "plain")
    assert records(tmp_path / "bam/unbinned.fastq.gz") == []


def test_a_prefix_that_is_no_file_name_is_made_safe(pipeline, saved, tmp_path):
    assert "as 'gut_1_a'" in run(pipeline, "--reads", saved / "plain", "-o", tmp_path, "--prefix", "gut 1/a").stderr
    assert (tmp_path / "bins/gut_1_a_bin_001.fastq").exists()


def test_there_may_be_more_bins_than_open_files(tmp_path):
    (tmp_path / "contigs.fa").write_text("".join(f">c{i}\nACGT\n" for i in range(300)))
    (tmp_path / "bins.tsv").write_text("".join(f"c{i}\t../{i}\n" for i in range(300)))
    pipeline = write_pipeline(tmp_path / "split.json", [
        {"id": "load", "use": "sequences.load", "in": {"files": "$contigs"}, "params": {"kind": "contigs"}},
        {"id": "bins", "use": "bins.load", "in": {"files": "$bins", "items": "load.items"}},
        {"id": "write", "use": "parts/write-results",
         "in": {"items": "load.items", "files": "load.files", "bins": "bins.bins"}},
    ], inputs={"contigs": {}, "bins": {}})
    run(pipeline, "--contigs", "contigs.fa", "--bins", "bins.tsv", "-o", "out", cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert len(list(tmp_path.glob("out/bins/*.fa"))) == 300
    assert written_records(tmp_path / "out") == sorted(records(tmp_path / "contigs.fa"))


def test_what_is_not_long_shotgun_reads_is_recognised(pipeline, community, tmp_path):
    generator = random.Random(1)
    gene = generator.choices("ACGT", k=1500)
    (tmp_path / "16s.fa").write_text("".join(
        f">r{i}\n" + "".join(base for base in gene if generator.random() > 0.03) + "\n" for i in range(100)))
    for file, advice in [(community / "s1_1.fastq", "short reads"), (community / "contigs.fasta", "assembled contigs"),
                         (tmp_path / "16s.fa", "amplicons")]:
        assert f"look like {advice}" in run(pipeline, "--reads", file, "-o", tmp_path / "out").stderr
    assert "look like" not in run(pipeline, "--reads", community / "reads.fastq", "-o", tmp_path / "out").stderr


def test_kmer_counts_equal_those_of_kmc(saved, tmp_path):
    pipeline = write_pipeline(tmp_path / "count.json", [
        {"id": "load", "use": "sequences.load", "in": {"files": "$reads"}},
        {"id": "count", "use": "kmers.count", "in": {"reads": "load.reads"}, "params": {"k": 15}},
        {"id": "list", "use": "kmers.write", "in": {"counts": "count"}, "params": {"list": True}},
    ], inputs={"reads": {}})
    (tmp_path / "reads.fastq").write_bytes(fastq(records(saved / "plain")[:60]))
    run(pipeline, "--reads", "reads.fastq", "-o", "out", cwd=tmp_path)
    call("kmc", "-k15", "-ci1", "-cs65535", "-t1", "-m2", "-n64", "reads.fastq", "counts", ".", cwd=tmp_path)
    call("kmc_dump", "counts", "kmc.tsv", cwd=tmp_path)
    assert sorted(table(tmp_path / "out/kmers.tsv")) == sorted(table(tmp_path / "kmc.tsv"))
