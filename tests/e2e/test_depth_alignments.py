"""Depth and links from SAM, BAM and CRAM."""

import gzip
import http.server
import itertools
import random
import struct
import threading
import zlib

import pytest

from depth_cases import (CONTIG_LENGTHS, CONTIGS, depth_columns, draw_pairs, link_counts, log_of, make_contigs,
                         refusal, sam_header, samtools, true_depth, true_links, write_fasta, write_sam)

PAIRS = draw_pairs(1)


@pytest.fixture
def contigs(tmp_path):
    return write_fasta(tmp_path / "contigs.fa", CONTIGS)


@pytest.fixture
def bam(tmp_path):
    samtools("sort", "-o", tmp_path / "sorted.bam", write_sam(tmp_path / "unsorted.sam", PAIRS))
    return tmp_path / "sorted.bam"


@pytest.fixture
def cram(tmp_path, bam):
    """Its reference is no longer where its header says."""
    reference = write_fasta(tmp_path / "gone.fa", CONTIGS)
    samtools("view", "-C", "-T", reference, "-o", tmp_path / "sorted.cram", bam)
    reference.unlink()
    return tmp_path / "sorted.cram"


def bgzf_block(data):
    packed = zlib.compress(data, wbits=-15)
    return (b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(packed) + 25) + packed
            + struct.pack("<II", zlib.crc32(data), len(data)))


def reblock(data, sizes):
    """Cuts without regard to records, as htsjdk does. The end marker is samtools' own."""
    blocks = []
    while data:
        size = next(sizes)
        blocks.append(bgzf_block(data[:size]))
        data = data[size:]
    return b"".join(blocks) + bgzf_block(b"")


def test_every_format_and_order_gives_the_true_depth_and_links(tmp_path, contigs, bam, cram):
    samtools("sort", "-n", "-o", tmp_path / "by-name.bam", bam)
    generator = random.Random(1)
    sizes = itertools.chain([30], iter(lambda: generator.choice([1, 3, 40, 700, 60000]), 0))
    (tmp_path / "straddling.bam").write_bytes(reblock(gzip.decompress(bam.read_bytes()), sizes))
    files = [tmp_path / "unsorted.sam", bam, tmp_path / "by-name.bam", tmp_path / "straddling.bam", cram]
    log_of("depth", tmp_path / "one", "--contigs", contigs, "--bam", *files, "-t", 1)
    log_of("depth", tmp_path / "four", "--contigs", contigs, "--bam", *files, "-t", 4)

    columns = depth_columns(tmp_path / "one")
    assert list(columns) == [file.name for file in files]
    for column in columns.values():
        assert column == {name: pytest.approx(moments, rel=1e-5) for name, moments in true_depth(PAIRS).items()}
    assert link_counts(tmp_path / "one") == {link: count * len(files) for link, count in true_links(PAIRS).items()}
    for table in ("depth.tsv", "links.tsv"):
        assert (tmp_path / "one" / table).read_bytes() == (tmp_path / "four" / table).read_bytes()


def test_threads_share_one_large_bam(tmp_path, contigs):
    """It inflates to several megabytes, and its records straddle the pieces that the threads take."""
    pairs = draw_pairs(2, 12_000)
    samtools("view", "-u", "-o", tmp_path / "whole.bam", write_sam(tmp_path / "large.sam", pairs))
    data = gzip.decompress((tmp_path / "whole.bam").read_bytes())
    (tmp_path / "large.bam").write_bytes(reblock(data, itertools.repeat(60_001)))
    log_of("depth", tmp_path / "out", "--contigs", contigs, "--bam", tmp_path / "large.bam", "-t", 4)
    assert depth_columns(tmp_path / "out")["large.bam"] == {
        name: pytest.approx(moments, rel=1e-5) for name, moments in true_depth(pairs).items()}
    assert link_counts(tmp_path / "out") == true_links(pairs)


@pytest.mark.parametrize("flags, cigar, tags, bases", [
    (0, "100M", "NM:i:3", 100), (0, "100M", "NM:i:4", 0), (0, "50M1D50M", "NM:i:1", 100), (0, "50M1I49M", "NM:i:1", 99),
    (0, "20S80M", "NM:i:0", 80), (0, "48=4X48=", "XX:i:0", 0), (0, "50M200N50M", "NM:i:0", 100),
    (2048, "100M", "NM:i:0", 100), (256, "100M", "NM:i:0", 0), (512, "100M", "NM:i:0", 0), (1024, "100M", "NM:i:0", 0)])
def test_bases_count_as_in_metabat(tmp_path, contigs, flags, cigar, tags, bases):
    sam = tmp_path / "a.sam"
    sam.write_text(sam_header() + "clean\t0\tleft\t1\t60\t100M\t*\t0\t0\t*\t*\tNM:i:0\n"
                   f"read\t{flags}\tbare\t300\t60\t{cigar}\t*\t0\t0\t*\t*\t{tags}\n")
    log_of("depth", tmp_path / "out", "--contigs", contigs, "--bam", sam)
    assert depth_columns(tmp_path / "out")["a.sam"]["bare"][0] == pytest.approx(bases / 850, rel=1e-5)


def test_a_noisy_read_with_a_huge_cigar_counts_and_links(tmp_path):
    lengths = {"long": 400_000, "next": 1000}
    contigs = write_fasta(tmp_path / "contigs.fa", {name: "A" * length for name, length in lengths.items()})
    sam = tmp_path / "a.sam"
    sam.write_text(sam_header(lengths) + f"read\t0\tlong\t1\t60\t{'9M1D' * 40_000}500S\t*\t0\t0\t*\t*\tNM:i:40000\n"
                   "read\t2064\tnext\t501\t60\t500M360000H\t*\t0\t0\t*\t*\tNM:i:50\n")
    samtools("view", "-o", tmp_path / "a.bam", sam)
    log_of("depth", tmp_path / "out", "--contigs", contigs, "--bam", tmp_path / "a.bam")
    assert depth_columns(tmp_path / "out")["a.bam"]["long"] == pytest.approx((0.9, 0.09), rel=1e-4)
    assert link_counts(tmp_path / "out") == {("long", "next"): 1}


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("damage", ["mid-block", "block's end", "mid-record", "changed byte"])
def test_a_damaged_bam_is_refused(tmp_path, contigs, bam, damage, piped):
    whole = bam.read_bytes()
    middle = len(whole) // 2
    damaged = {"mid-block": whole[:middle],
               "block's end": whole[:-len(bgzf_block(b""))],
               "mid-record": reblock(gzip.decompress(whole)[:-5], iter(lambda: 60000, 0)),
               "changed byte": whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1:]}[damage]
    bam.write_bytes(damaged)
    message = refusal("depth", tmp_path / "out", "--contigs", contigs, "--bam", "-" if piped else bam, piped=bam)
    assert "cut short" in message
    assert not (tmp_path / "out/depth.tsv").exists()


def test_a_piped_bam_is_read(tmp_path, contigs, bam):
    log_of("depth", tmp_path / "out", "--contigs", contigs, "--bam", "-", piped=bam)
    assert link_counts(tmp_path / "out") == true_links(PAIRS)


def test_a_cram_takes_gzipped_contigs_and_leaves_their_folder_alone(tmp_path, contigs, cram):
    packed = tmp_path / "assembly/contigs.fa.gz"
    packed.parent.mkdir()
    packed.write_bytes(gzip.compress(contigs.read_bytes().lower()))
    log_of("depth", tmp_path / "out", "--contigs", packed, "--bam", cram)
    assert link_counts(tmp_path / "out") == true_links(PAIRS)
    assert list(packed.parent.iterdir()) == [packed]


def test_a_cram_of_other_bases_is_refused(tmp_path, cram):
    others = write_fasta(tmp_path / "others.fa", make_contigs(seed=2))
    assert "the contigs file lacks" in refusal("depth", tmp_path / "out", "--contigs", others, "--bam", cram)


def test_a_missing_reference_is_not_looked_up(tmp_path, cram, monkeypatch):
    requests = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        header = samtools("view", "-H", cram).replace(str(tmp_path / "gone.fa").encode(), f"{address}/ur.fa".encode())
        assert address.encode() in header
        (tmp_path / "header.sam").write_bytes(header)
        cram.write_bytes(samtools("reheader", tmp_path / "header.sam", cram))
        monkeypatch.setenv("REF_PATH", f"{address}/%s")
        fewer = write_fasta(tmp_path / "fewer.fa", {name: bases for name, bases in CONTIGS.items() if name != "other"})
        try:
            assert "the contigs file lacks" in refusal("depth", tmp_path / "out", "--contigs", fewer, "--bam", cram)
            assert "needs a reference" in refusal("sketch", tmp_path / "out", "--reads", cram)
        finally:
            server.shutdown()
    assert requests == []


def test_files_that_do_not_belong_together_are_refused(tmp_path, contigs, bam):
    def message(sequences, *files):
        return refusal("depth", tmp_path / "out", "--contigs", write_fasta(contigs, sequences), "--bam", *files)

    renamed = message({f"k141_{i}": bases for i, bases in enumerate(CONTIGS.values())}, bam)
    assert "'k141_0'" in renamed and "'bare'" in renamed
    shortened = message(CONTIGS | {"left": CONTIGS["left"][1:]}, bam)
    assert "2999" in shortened and "3000" in shortened
    assert "is not SAM, BAM or CRAM" in message(CONTIGS, contigs)


def test_either_side_may_lack_some_contigs(tmp_path, contigs, bam):
    write_fasta(contigs, {name.replace("other", "new"): bases for name, bases in CONTIGS.items()})
    log = log_of("depth", tmp_path / "out", "--contigs", contigs, "--bam", bam)
    assert depth_columns(tmp_path / "out")["sorted.bam"].keys() == CONTIG_LENGTHS.keys() - {"other"}
    assert "'other'" in log and "the longest is new" in log
