// Sortable tables that show their first rows, and the rest on request.

const ROWS_ON_PAPER = 40;

const textColumn = (title, cell, sort = cell) => ({ title, cell, sort, class: "text" });
const wideColumn = (title, cell) => ({ title, cell, class: "text wide" });
const tightColumn = (title, cell, sort) => ({ title, cell, sort, class: "tight" });
const numberColumn = (title, sort, format = count) => ({ title, sort, cell: (row) => format(sort(row), row), class: "number" });

/** A column that is left out where no row has a figure for it. */
const optionalColumn = (rows, title, value, format = count) =>
  rows.some(value) && numberColumn(title, value, (figure, row) => (figure ? format(figure, row) : ""));

/**
 * `detail(row)` makes the first cell a button that unfolds it. The element's `show(row)` unfolds a row and goes to it,
 * and `filter(test)` keeps the rows that pass.
 */
function table(label, rows, allColumns, { limit = 10, detail } = {}) {
  const columns = allColumns.filter(Boolean);
  const body = html("tbody");
  const controls = html("div", { class: "controls" });
  const remainder = html("p", { class: "meta" });
  const unfolded = new Set();
  const buttons = new Map();
  let listed = [...rows];

  function toggle(row) {
    if (!unfolded.delete(row)) unfolded.add(row);
    draw();
    buttons.get(row).focus({ preventScroll: true });
  }

  function cell(row, column, index) {
    if (!detail || index > 0) return html("td", { class: column.class }, column.cell(row));
    const open = unfolded.has(row);
    const button = html("button", { class: "plain link", "aria-expanded": String(open), click: () => toggle(row) },
      html("span", { class: "on-screen", "aria-hidden": "true" }, open ? "▾ " : "▸ "), column.cell(row));
    buttons.set(row, button);
    return html("td", { class: column.class }, button);
  }

  function showMore() {
    const first = body.rows.length;
    limit += 200;
    draw();
    fill(body.rows[first], { tabindex: -1 }, [...body.rows[first].cells]).focus({ preventScroll: true });
  }

  function draw() {
    const shown = listed.filter((row, index) => index < limit || unfolded.has(row));
    setChildren(body, shown.map((row) => [
      html("tr", null, columns.map((column, index) => cell(row, column, index))),
      unfolded.has(row) && html("tr", { class: "detail" }, html("td", { colspan: columns.length }, detail(row))),
    ]));
    const left = listed.length - shown.length;
    remainder.textContent = listed.length ? `${count(shown.length)} of ${count(listed.length)} shown` : "Nothing matches.";
    footer.hidden = left === 0 && listed.length > 0;
    setChildren(controls, left > 0 && html("button", { click: showMore }, `Show ${count(Math.min(left, 200))} more`));
  }

  function sortBy(column, heading) {
    const state = heading.getAttribute("aria-sort");
    const ascending = state ? state === "descending" : column.class !== "number";
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    listed.sort((a, b) => {
      const [x, y] = [column.sort(a) ?? "", column.sort(b) ?? ""];
      return (x < y ? -1 : x > y ? 1 : 0) * (ascending ? 1 : -1);
    });
    draw();
  }

  const headings = columns.map((column) => {
    const heading = html("th", { scope: "col", class: column.class });
    const click = () => sortBy(column, heading);
    return setChildren(heading, column.sort ? html("button", { class: "plain", click }, column.title) : column.title);
  });
  const footer = html("div", { class: "title" }, controls, remainder);
  const element = stack(
    html("div", { class: "scroll" },
      html("table", { "aria-label": label }, html("thead", null, html("tr", null, headings)), body)),
    footer);
  element.show = (row) => {
    unfolded.add(row);
    draw();
    reveal(buttons.get(row));
  };
  element.filter = (test) => {
    listed = rows.filter(test);
    draw();
  };
  addEventListener("beforeprint", () => {
    const onScreen = limit;
    limit = Math.max(limit, ROWS_ON_PAPER);
    draw();
    limit = onScreen;
  });
  addEventListener("afterprint", draw);
  draw();
  return element;
}

/** Keeps the rows of a table whose `text(row)` holds what is typed. */
function searchBox(name, list, text) {
  const input = ({ target }) => list.filter((row) => text(row).toLowerCase().includes(target.value.trim().toLowerCase()));
  return html("div", { class: "controls" }, html("input", { type: "search", placeholder: name, "aria-label": name, input }));
}
