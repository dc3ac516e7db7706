// Plots. All styling is in attributes, so that a saved SVG looks as it does on the page.
// Each bin is one path of class "mark", which keeps a plot of thousands of dots light.

const UNBINNED = -1;
const DIMMED = "#e6e9ec";
const PALETTE = [...d3.schemeTableau10.slice(0, 9), ...d3.schemeDark2.slice(0, 7),
                 "#17becf", "#1b2f7a", "#8b1a1a", "#e0b0ff"];
const colourOf = (bin) => (bin === UNBINNED ? "#c3c8ce" : PALETTE[bin % PALETTE.length]);
const formatTick = (value) => d3.format(value < 1000 ? "~g" : "~s")(value);
const SIZE = {width: 380, height: 350};

function groupBy(rows, keyOf) {
    const groups = new Map();
    for (const row of rows) {
        if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
        groups.get(keyOf(row)).push(row);
    }
    return [...groups];
}

function saveSvg(svg, title) {
    // XML, unlike HTML, forbids most control characters.
    const text = new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ");
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], {type: "image/svg+xml"}));
    link.download = `${title.toLowerCase().replace(/\W+/g, "-")}.svg`;
    link.click();
}

function drawFrame(parent, title) {
    const figure = parent.append("figure");
    const svg = figure.append("svg").attr("width", SIZE.width).attr("height", SIZE.height)
        .attr("viewBox", [0, 0, SIZE.width, SIZE.height]).attr("font-family", "sans-serif").attr("font-size", 11)
        .attr("role", "img").attr("aria-label", title);
    svg.append("rect").attr("width", SIZE.width).attr("height", SIZE.height).attr("fill", "white");
    svg.append("text").attr("x", 10).attr("y", 20).attr("font-size", 12).attr("font-weight", "bold").text(title);
    figure.append("button").attr("title", "Save as SVG").text("SVG").on("click", () => saveSvg(svg.node(), title));
    return svg;
}

function drawAxes(svg, across, up, xLabel, yLabel) {
    const [left, right] = across.scale().range();
    const [bottom, top] = up.scale().range();
    svg.append("g").attr("transform", `translate(${left})`).call(up);
    svg.append("text").attr("text-anchor", "middle").attr("x", (left + right) / 2).attr("y", SIZE.height - 8)
        .text(xLabel);
    svg.append("text").attr("text-anchor", "middle")
        .attr("transform", `translate(15,${(top + bottom) / 2}) rotate(-90)`).text(yLabel);
    return svg.append("g").attr("transform", `translate(0,${bottom})`).call(across);
}

// `shapes` is a list of {bin, path}.
function drawMarks(svg, shapes, width) {
    svg.append("g").attr("fill", "none").attr("stroke-linecap", "round").attr("stroke-width", width)
        .selectAll("path").data(shapes.sort((first, second) => first.bin - second.bin)).join("path")
        .attr("class", "mark").attr("stroke", (shape) => colourOf(shape.bin)).attr("d", (shape) => shape.path);
}

// A dot is [panel, bin, x, y].
function drawScatter(parent, figure, title, dots) {
    const svg = drawFrame(parent, title);
    const [left, bottom] = figure.xLabel ? [54, 42] : [12, 12];
    const [low, high] = d3.extent(dots, (dot) => dot[3]);
    const x = d3.scaleLinear(d3.extent(dots, (dot) => dot[2]), [left, SIZE.width - 12]);
    const y = (figure.logY ? d3.scaleLog().domain([low / 1.3, high * 1.3]) : d3.scaleLinear().domain([low, high]))
        .range([SIZE.height - bottom, 36]);
    if (figure.xLabel) {
        const up = d3.axisLeft(y).ticks(7, formatTick);
        drawAxes(svg, d3.axisBottom(x.nice()).ticks(7), up, figure.xLabel, figure.yLabel);
    }
    const pathOf = (members) => members.map((dot) => `M${x(dot[2]).toFixed(1)} ${y(dot[3]).toFixed(1)}h0`).join("");
    const shapes = groupBy(dots, (dot) => dot[1]).map(([bin, members]) => ({bin, path: pathOf(members)}));
    drawMarks(svg, shapes, dots.length > 1500 ? 2.4 : 4.5);
}

function drawFigure(parent, figure) {
    const MOST_PANELS = 8;
    const panels = groupBy(figure.dots, (dot) => dot[0]).sort((first, second) => second[1].length - first[1].length);
    panels.slice(0, MOST_PANELS).forEach(([, dots], index) => {
        const part = panels.length > 1 ? `, ${index + 1} of ${panels.length}` : "";
        drawScatter(parent, figure, figure.title + part, dots);
    });
}

function drawSampleDepths(parent, run) {
    const MOST_LABELS = 16;
    const bins = run.bins.filter((bin) => bin.depths.length > 0);
    const cut = bins.length < run.binCount ? `, ${bins.length} largest bins` : "";
    const svg = drawFrame(parent, `Depth across samples${cut}`);
    const highest = d3.max(bins, (bin) => d3.max(bin.depths)) || 1;
    const x = d3.scalePoint(d3.range(run.samples.length), [54, SIZE.width - 12]).padding(0.3);
    const y = d3.scaleSymlog([0, highest * 1.2], [SIZE.height - 78, 36]);
    const depthTicks = [0, ...d3.range(8).flatMap((power) => [10 ** power, 3 * 10 ** power])];
    const across = d3.axisBottom(x)
        .tickValues(d3.range(0, run.samples.length, Math.ceil(run.samples.length / MOST_LABELS)))
        .tickFormat((sample) => run.samples[sample].replace(/^(.{6}).{2,}(.{7})$/su, "$1\u2026$2"));
    const up = d3.axisLeft(y).tickValues(depthTicks.filter((tick) => tick <= highest * 1.2)).tickFormat(formatTick);
    drawAxes(svg, across, up, "Sample", "Depth").selectAll("text")
        .attr("text-anchor", "end").attr("transform", "translate(-4) rotate(-35)");
    const line = d3.line().defined((depth) => depth !== null).x((_, sample) => x(sample)).y(y);
    drawMarks(svg, bins.map((bin) => ({bin: bin.index, path: line(bin.depths)})), 1.6);
}
