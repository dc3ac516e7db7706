// The page's sections, in the order in which a user asks about a run.

const run = JSON.parse(document.getElementById("data").textContent);
run.bins.forEach((bin, index) => (bin.index = index));
const chosen = new Set();

function addSection(id, title) {
    d3.select("nav").append("a").attr("href", `#${id}`).text(title);
    const section = d3.select("main").append("section").attr("id", id);
    section.append("h2").text(title);
    return section;
}

const addNote = (parent, text) => parent.append("p").attr("class", "note").text(text);

function toggleBin(bin) {
    if (!chosen.delete(bin)) chosen.add(bin);
    d3.selectAll("#bins tbody tr").classed("chosen", (row) => chosen.has(row.index));
    const isLit = (shape) => chosen.size === 0 || chosen.has(shape.bin);
    d3.selectAll(".mark").attr("stroke", (shape) => (isLit(shape) ? colourOf(shape.bin) : DIMMED))
        .filter((shape) => chosen.has(shape.bin)).raise();
}

function showVerdict() {
    const section = addSection("verdict", "How it went");
    const box = section.append("div").attr("class", "verdict").classed("troubled", run.findings.length > 0);
    const binned = run.bases - d3.sum(run.unbinned, (row) => row[2]);
    box.append("p").append("strong").text(
        `${formatCount(run.binCount)} ${run.binCount === 1 ? "bin holds" : "bins hold"} ` +
        `${formatFixed(1)((100 * binned) / (run.bases || 1))}% of the ${formatBases(run.bases)} ` +
        `in ${formatCount(run.sequences)} ${run.unit}.`);
    if (run.findings.length === 0) {
        const next = run.unit === "reads" ? "assemble each bin and check it" : "check the bins";
        box.append("p").text(`Nothing looks wrong. Close relatives can still share a bin, so ${next} with CheckM2.`);
    } else {
        const items = box.append("ul").selectAll("li").data(run.findings).join("li");
        items.append("strong").text((finding) => finding.observation);
        items.append("span").text((finding) => ` ${finding.advice}`);
    }
    if (run.unbinned.length > 0) drawAmounts(section, run, "Why unbinned", run.unbinned);
}

function showBins() {
    const section = addSection("bins", "Bins");
    const columns = [
        ["Bin", "name"],
        [capitalised(run.unit), "sequences", formatCount],
        ["Bases", "bases", formatBases],
        ["N50", "n50", formatBases],
        ["GC %", "gc", formatFixed(1)],
        ["Depth", "depth", formatFixed(1)],
        ...(run.unit === "reads" ? [["Genome size", "genome", formatBases]] : []),
        ...(run.changes ? [["Gained", "gained", formatBases]] : []),
    ].filter(([, key]) => run.bins.some((bin) => bin[key] !== null));
    const asColumn = ([title, key, format]) => ({title, format, value: (bin) => bin[key]});
    const lines = drawTable(section, columns.map(asColumn), run.bins);
    lines.selectAll("td:first-child").classed("number", false).each(function () {
        const colour = colourOf(d3.select(this).datum().index);
        d3.select(this).append("span").lower().attr("class", "swatch").style("background", colour);
    });
    onPress(lines, (bin) => toggleBin(bin.index));
    const cut = run.bins.length < run.binCount ? ` These are the ${run.bins.length} largest; summary.tsv has all.` : "";
    addNote(section, `Click a heading to sort, and a bin to light it up in the plots.${cut}`);
}

function showPlots() {
    const section = addSection("plots", "Plots");
    const figures = section.append("div").attr("class", "figures");
    for (const figure of run.figures) drawFigure(figures, figure);
    if (run.samples.length > 1 && run.binCount > 0) drawSampleDepths(figures, run);
    const nameOf = (bin) => (bin === UNBINNED ? "unbinned" : run.bins[bin]?.name ?? "a small bin");
    figures.selectAll(".mark").on("click", function () {
        toggleBin(d3.select(this).datum().bin);
    }).append("title").text((shape) => nameOf(shape.bin));
    addNote(section, `A dot is one of a sample of the ${run.unit}, in its final bin's colour. Pale grey is unbinned.`);
}

function showStageSections(parent, sections) {
    for (const section of sections) {
        parent.append("h3").text(section.title);
        parent.append("p").text(section.text);
        const columns = section.columns.map((title, index) => ({title, value: (row) => row[index]}));
        if (section.rows.length > 0) drawTable(parent, columns, section.rows);
        if (section.omitted > 0) addNote(parent, `${formatCount(section.omitted)} more rows are left out.`);
    }
}

function showSteps() {
    const section = addSection("time", "Time");
    const longest = d3.max(run.steps, (step) => step[2]) || 1;
    section.append("p").text(`${formatFixed(1)(d3.sum(run.steps, (step) => step[2]))} seconds in all.`);
    drawTable(section, [
        {title: "Step", value: (step) => step[0]},
        {title: "Stage", value: (step) => step[1]},
        {title: "Peak memory (MB)", value: (step) => step[4] / 1e6, format: formatFixed(0)},
        {title: "CPU seconds", value: (step) => step[3], format: formatFixed(2)},
        {title: "Seconds", value: (step) => step[2], format: formatFixed(2)},
    ], run.steps).append("td").append("div").attr("class", "bar")
        .style("width", (step) => `${(200 * step[2]) / longest}px`);
}

const scores = run.sections.filter((section) => section.isScore);
const details = run.sections.filter((section) => !section.isScore);

d3.select("#version").text(run.version);
showVerdict();
if (run.binCount > 0) showBins();
if (run.figures.some((figure) => figure.dots.length > 0) || run.samples.length > 1) showPlots();
if (run.changes) {
    const section = addSection("changes", "What refinement changed");
    drawAmounts(section, run, "Change", run.changes);
    showStageSections(section, details);
} else if (details.length > 0) {
    showStageSections(addSection("details", "What the steps found"), details);
}
if (scores.length > 0) showStageSections(addSection("scores", "Scores"), scores);
showSteps();
