// Tables. Every value goes in through text(), so a name can never become markup.

const formatCount = d3.format(",");
const formatFixed = (digits) => d3.format(`,.${digits}f`);
const formatBases = (bases) =>
    (bases < 1000 ? `${Math.round(bases)} ` : d3.format(".3s")(bases).replace(/[kMGT]/, " $&")) + "b";

const collator = new Intl.Collator("en", {numeric: true});
const isNumber = (value) => /^-?\d+(\.\d+)?(e[-+]?\d+)?%?$/.test(value);

// A column is {title, value(row), format?(value)}. Unknown values sort last either way. Returns the table's rows.
function drawTable(parent, columns, rows) {
    const table = parent.append("div").attr("class", "scroll").append("table");
    const isKnown = (value) => value !== null && value !== undefined && value !== "-";
    for (const column of columns) column.numeric = rows.map(column.value).filter(isKnown).every(isNumber);

    const heads = table.append("thead").append("tr").selectAll("th").data(columns).join("th")
        .classed("number", (column) => column.numeric).text((column) => column.title);
    const lines = table.append("tbody").selectAll("tr").data(rows).join("tr");
    for (const {value, format = String, numeric} of columns) {
        lines.append("td").classed("number", numeric).text((row) => (isKnown(value(row)) ? format(value(row)) : "-"));
    }

    onPress(heads, (column, head) => {
        const order = head.getAttribute("aria-sort");
        const rising = order ? order === "descending" : !column.numeric;
        heads.attr("aria-sort", null);
        head.setAttribute("aria-sort", rising ? "ascending" : "descending");
        const compare = column.numeric
            ? (first, second) => parseFloat(first) - parseFloat(second) : collator.compare;
        lines.sort((upper, lower) => {
            const [first, second] = [column.value(upper), column.value(lower)];
            return isKnown(second) - isKnown(first) || (rising ? 1 : -1) * compare(first, second);
        });
    });
    return lines;
}

// Calls action(datum, element) on a click, or on Enter for those who use the keyboard.
function onPress(selection, action) {
    selection.attr("tabindex", 0).each(function (datum) {
        this.addEventListener("click", () => action(datum, this));
        this.addEventListener("keydown", (event) => event.key === "Enter" && action(datum, this));
    });
}

// Rows of [label, sequences, bases].
function drawAmounts(parent, run, title, rows) {
    drawTable(parent, [
        {title, value: (row) => row[0]},
        {title: capitalised(run.unit), value: (row) => row[1], format: formatCount},
        {title: "Bases", value: (row) => row[2], format: formatBases},
        {title: "% of all bases", value: (row) => (100 * row[2]) / (run.bases || 1), format: formatFixed(1)},
    ], rows);
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
