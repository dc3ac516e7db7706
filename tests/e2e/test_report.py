"""report.html, in a real browser."""

import os
import shutil
import time
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from driver import run, table

DIMMED = "[stroke='#e6e9ec']"
NAMES = ["</script><script>document.title='run'</script>", "<img src=x onerror=alert(1)>", "<!--<script> & \u00e9"]


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1500,1200"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def refined(community, tmp_path_factory):
    """A refinement of bins whose names hold HTML."""
    folder = tmp_path_factory.mktemp("refined")
    rows = table(community / "bins.tsv")
    renamed = dict(zip(sorted({name for _, name in rows}), NAMES))
    (folder / "bins.tsv").write_text("".join(f"{contig}\t{renamed.get(name, name)}\n" for contig, name in rows))
    run("metamvgl", "--contigs", community / "contigs.fasta", "--graph", community / "graph.gfa",
        "--bam", community / "s1.sam", community / "s2.sam", "--bins", folder / "bins.tsv",
        "--truth", community / "contigs.truth.tsv", "-o", folder / "out")
    return folder / "out"


def show(browser, out):
    browser.get((out / "report.html").as_uri())
    # A script error, or any attempt to fetch something, would be logged.
    assert browser.get_log("browser") == []


def find(browser, selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def texts(browser, selector):
    return [element.get_attribute("textContent") for element in find(browser, selector)]


def plot_titles(browser):
    return [svg.get_attribute("aria-label").split(",")[0] for svg in find(browser, "svg")]


def test_a_refiners_report_answers_in_order_and_names_stay_text(browser, refined):
    show(browser, refined)
    assert texts(browser, "h2") == ["How it went", "Bins", "Plots", "What refinement changed", "Scores", "Time"]
    summary = table(refined / "summary.tsv")[1:]
    assert texts(browser, "#bins td:nth-child(1)") == [row[0] for row in summary]
    assert texts(browser, "#bins td:nth-child(2)") == [row[1] for row in summary]
    assert set(NAMES) <= set(texts(browser, "#bins td")) & set(texts(browser, "#scores td"))
    assert browser.title == "magloom report" and not find(browser, "img")
    assert "assembly graph" in texts(browser, "#changes td")
    assert plot_titles(browser) == ["GC against depth", "t-SNE of composition", "Depth across samples"]


def test_the_table_sorts_and_a_chosen_bin_lights_up(browser, refined):
    show(browser, refined)
    depths = [float(text) for text in texts(browser, "#bins td:nth-child(6)")]
    for falling in (True, False):
        find(browser, "#bins th")[5].click()
        assert [float(text) for text in texts(browser, "#bins td:nth-child(6)")] == sorted(depths, reverse=falling)
    row = find(browser, "#bins tbody td:first-child")[1]
    row.click()
    assert texts(browser, f".mark:not({DIMMED})") == [row.get_attribute("textContent")] * 3
    row.click()
    assert not find(browser, DIMMED)


def test_a_plot_saves_as_svg(browser, refined, downloads):
    show(browser, refined)
    find(browser, "figure button")[0].click()
    saved = downloads / "gc-against-depth.svg"
    deadline = time.monotonic() + 30
    while not (saved.exists() and saved.stat().st_size) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert set(NAMES) <= {title.text for title in ElementTree.parse(saved).iter("{http://www.w3.org/2000/svg}title")}


def test_reads_get_the_maps(browser, community, tmp_path):
    run("metabcc-lr", "--reads", community / "reads.fastq", "--no-sequences", "-o", tmp_path)
    show(browser, tmp_path)
    assert "Nothing looks wrong" in texts(browser, ".verdict")[0]
    assert plot_titles(browser)[:3] == ["GC against depth", "t-SNE of coverage", "t-SNE of composition"]


def test_a_run_without_bins_says_why(browser, tmp_path):
    (tmp_path / "reads.fa").write_text(">short\nACGTACGT\n")
    run("metabcc-lr", "--reads", tmp_path / "reads.fa", "-o", tmp_path / "out")
    show(browser, tmp_path / "out")
    assert "No bin was found" in texts(browser, ".troubled")[0]
    assert texts(browser, "#verdict td")[:2] == ["too short", "1"]
