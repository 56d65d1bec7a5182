// Tables, from the data that report/tables.py writes: sorted, filtered and saved here.

const ARRAYS = { f4: Float32Array, f8: Float64Array, i4: Int32Array, u1: Uint8Array, u2: Uint16Array, u4: Uint32Array };
const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const MOST_PRINTED = 300;
const MOST_LISTED = 12;

function decodeColumn({ type, dtype, bytes, texts, items }, allTexts) {
  const numbers = dtype && new ARRAYS[dtype](bytesOf(bytes).buffer);
  if (type === "flag") return Array.from(numbers, Boolean);
  if (type === "text") {
    const distinct = allTexts[texts].map(String);
    return numbers ? Array.from(numbers, (code) => distinct[code]) : distinct;
  }
  if (type !== "list") return numbers;
  const all = decodeColumn(items, allTexts);
  let start = 0;
  return Array.from(numbers, (length) => all.slice(start, (start += length)));
}

class Table {
  static async from(script) {
    const table = Object.assign(new Table(), jsonOf(script));
    const texts = await unzipped(table.texts);
    table.decoders = new Map(table.columns.map((each) => [each.name, once(() => decodeColumn(each, texts))]));
    return table;
  }

  column(name) {
    return this.decoders.get(name)?.();
  }

  type(name) {
    return this.columns.find((each) => each.name === name).type;
  }

  // As the files of an export: lists are joined, and a spreadsheet runs no cell as a formula.
  asTsv() {
    const text = (value) => {
      const inert = /^\s*[=+\-@]/.test(value) && Number.isNaN(Number(value)) ? `'${value}` : value;
      return /[\t\n\r"]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
    };
    const cells = this.columns.map(({ name, type, dtype }) => {
      const write = {
        number: (value) => (Number.isNaN(value) ? "" : dtype === "f4" ? +value.toPrecision(7) : value),
        count: String,
        flag: (value) => (value ? "True" : "False"),
        list: (values) => text(values.join("; ")),
        text,
      }[type];
      return [text(name), ...Array.from(this.column(name), write)];
    });
    return cells[0].map((_, row) => `${cells.map((column) => column[row]).join("\t")}\n`).join("");
  }
}

const written = (value, text) => (Number.isNaN(value) ? "–" : text.replace("-", "−"));

// How a cell is written, by its heading's style or else by its column's type. A page may add some.
const STYLES = {
  text: (value) => value,
  count: commas,
  flag: (value) => (value ? "yes" : "no"),
  number: (value) => written(value, Math.abs(value) < 0.1 && value ? value.toPrecision(2) : value.toFixed(2)),
  probability: (value) => written(value, value && value < 0.001 ? value.toExponential(1) : value.toPrecision(2)),
  fold(log2) {
    const fold = 2 ** Math.abs(log2);
    const digits = fold < 1.005 ? 4 : fold < 1.2 ? 2 : fold < 10 ? 1 : 0;
    return written(log2, (log2 < 0 ? "-" : "+") + (fold < 1e5 ? fold.toFixed(digits) : fold.toExponential(1)));
  },
  direction: (value) => element("span", { className: value }, value),
  list(items, separator = items.some((each) => each.includes?.(",")) ? "; " : ", ") {
    const first = element("span", {}, separated(items.slice(0, MOST_LISTED), separator));
    const showAll = () => first.parentNode.replaceChildren(element("span", {}, separated(items, separator)));
    return [first, items.length > MOST_LISTED && [" ", button(`and ${commas(items.length - MOST_LISTED)} more`, showAll, "link")]];
  },
};
// What the filter looks through, where that is not the cell's own value.
const FILTERED_AS = {};

const writerOf = (table, heading) => STYLES[heading.style] ?? STYLES[table.type(heading.column)];

function showTable(holder, table) {
  const { headings, subsets } = table;
  const isNumeric = (heading) => ["number", "count"].includes(table.type(heading.column));
  const classOf = (heading) => (isNumeric(heading) ? "number" : `${table.type(heading.column)} ${heading.column}-column`);
  const everyRow = Array.from({ length: table.length }, (_, row) => row);
  const rowsOf = (column) => (column ? everyRow.filter((row) => table.column(column)[row]) : everyRow);
  const rowTexts = once(() => {
    const columns = headings.filter((each) => !isNumeric(each)).map(({ column, style }) =>
      table.column(column).map((value) => FILTERED_AS[style]?.(value) ?? value));
    return everyRow.map((row) => columns.map((column) => column[row]).join(" ").toLowerCase());
  });
  let [rows, limit, order] = [everyRow, FIRST_ROWS, null];

  function choose() {
    const wanted = filter.value.trim().toLowerCase();
    rows = rowsOf(subset.value).filter((row) => !wanted || rowTexts()[row].includes(wanted));
    if (order) rows.sort(order);
    fill(limit);
  }

  function sortBy(heading, cell) {
    const sign = cell.ariaSort === "ascending" ? -1 : 1;
    for (const other of cell.parentNode.cells) other.ariaSort = null;
    cell.ariaSort = sign > 0 ? "ascending" : "descending";
    const values = table.column(heading.column);
    const compare = isNumeric(heading) ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    const isEmpty = (row) => values[row] === "" || Number.isNaN(values[row]);
    order = (a, b) => isEmpty(a) - isEmpty(b) || sign * compare(values[a], values[b]);
    choose();
  }

  function fill(count) {
    const cell = (heading, row) =>
      element("td", { className: classOf(heading) }, writerOf(table, heading)(table.column(heading.column)[row], undefined, row));
    body.replaceChildren(...rows.slice(0, count).map((row) => element("tr", {}, headings.map((each) => cell(each, row)))));
    const more = button("Show more", () => fill((limit += MORE_ROWS)), "link screen");
    const counted = rows.length > count ? [`The first ${commas(count)} of ${commas(rows.length)} rows. `, more] : [`${commas(rows.length)} in all.`];
    footer.replaceChildren(...counted);
  }

  const filter = element("input", { placeholder: "Filter", ariaLabel: "Filter the table", oninput: choose });
  const options = subsets.map(([label, value]) => element("option", { value }, `${label} (${commas(rowsOf(value).length)})`));
  const subset = element("select", { ariaLabel: "Rows", onchange: choose, hidden: subsets.length < 2 }, options);
  const file = `${table.file ?? holder.dataset.name}.tsv`;
  const download = button("TSV", () => save(file, new Blob([table.asTsv()], { type: "text/tab-separated-values" })));
  download.title = `Save every row and column as ${file}`;
  const head = headings.map((heading) => {
    const cell = element("th", { scope: "col", className: classOf(heading), title: heading.meaning, onclick: () => sortBy(heading, cell) });
    // Text, and no button, since browsers leave buttons out of a heading that print repeats.
    cell.append(heading.label);
    cell.tabIndex = 0;
    cell.onkeydown = (event) => event.key === "Enter" && cell.click();
    return cell;
  });
  const [body, footer] = [element("tbody"), aside()];
  const meanings = headings.filter((each) => each.meaning).map((each) => [element("dt", {}, each.label), element("dd", {}, each.meaning)]);
  holder.replaceChildren(
    element("div", { className: "tools" }, subset, filter, download),
    element("div", { className: "frame" }, element("table", {}, element("thead", {}, element("tr", {}, head)), body)),
    footer,
    meanings.length ? element("details", { className: "aside" }, element("summary", {}, "What the columns mean"), element("dl", {}, meanings)) : "",
  );
  choose();
  addEventListener("beforeprint", () => fill(rows.length <= MOST_PRINTED ? rows.length : Math.max(limit, 50)));
  addEventListener("afterprint", () => fill(limit));
}

const tables = new Map();
const tablesLoaded = Promise.all([...document.querySelectorAll("script[data-table]")].map(async (script) => {
  tables.set(script.dataset.table, await Table.from(script));
}));
tablesLoaded.then(() => {
  for (const holder of document.querySelectorAll(".table")) setTimeout(() => showTable(holder, tables.get(holder.dataset.name)));
});
