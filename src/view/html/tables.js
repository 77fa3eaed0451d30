// Sorting and filtering the tables.
const scales = {"": 1, s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18,
  Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40};

function valueIn(cell) {
  const [, digits, unit = ""] = /(\d[\d.e+-]*)(?: ([mun]?s\b|[KMGT]i|[kMGTPE]))?/.exec(cell.textContent) || [];
  return digits ? Number(digits) * scales[unit] : -1;
}

// A table keeps all its rows here, in their order, and shows those that the filter lets through.
const allRows = new Map([...document.querySelectorAll("table")].map((table) => [table, [...table.tBodies[0].rows]]));
const titleOf = (table) => table.rows[0].cells[0].textContent;
const tableTitled = (title) => [...allRows.keys()].find((table) => titleOf(table) === title);
const filter = document.querySelector("[type=search]");

function placeRows(table) {
  const wanted = table.closest("#events") ? filter.value.trim().toLowerCase() : "";
  const kept = document.createDocumentFragment();
  table.tBodies[0].textContent = "";
  for (const row of allRows.get(table)) {
    if (row.cells[0].textContent.toLowerCase().includes(wanted)) kept.append(row);
  }
  table.tBodies[0].append(kept);
  table.closest(".table").hidden = table.rows.length === 1;
}

function makeSortable(table) {
  const headings = [...table.rows[0].cells];
  headings.forEach((heading, column) => {
    const keyOf = (cell) => (column ? valueIn(cell) : cell.textContent.toLowerCase());
    const label = heading.textContent;
    heading.textContent = "";
    add(heading, "button", {textContent: label});
    heading.onclick = () => {
      const before = heading.getAttribute("aria-sort");
      const sign = (before ? before === "descending" : !column) ? 1 : -1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      allRows.set(table, allRows.get(table).map((row) => [keyOf(row.cells[column]), row])
        .sort(([first], [second]) => sign * ((first > second) - (first < second))).map(([, row]) => row));
      placeRows(table);
    };
  });
}

function startFilter() {
  let applied = "";
  const apply = () => {
    const tables = [...document.querySelectorAll("#events table")];
    if (filter.value.trim() === applied) return;
    applied = filter.value.trim();
    tables.forEach(placeRows);
    filter.nextSibling.textContent = tables.every((table) => table.rows.length === 1)
      ? `Nothing matches "${applied}".` : "";
  };
  Object.assign(filter, {hidden: false, oninput: apply});
  // After Back, the browser puts the text there again without an input event.
  addEventListener("pageshow", () => setTimeout(apply));
}

function startTables() {
  for (const table of allRows.keys()) {
    if (!table.querySelector(".heading, [style]")) makeSortable(table);
  }
  if (filter) startFilter();
}
