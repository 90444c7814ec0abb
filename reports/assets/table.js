// @ts-check
// Filters and pages the results. A filter is tested once for each distinct text, not once for each row, and only
// one page of rows is in the document. Text reaches the document through textContent alone.
"use strict";

(() => {
  const PAGE = 100;
  // The order in which `site/table.rs` writes the cells of a row.
  const COLUMNS = ["entry", "verdict", "corpus", "device", "tier", "feature", "reason", "gist", "change", "group"];
  // The columns whose text is a list with commas, any item of which a filter may match.
  const LISTS = ["tier", "feature"];

  /** @type {{ texts: string[], cells: string }} */
  const { texts, cells: packed } = Reflect.get(globalThis, "results");
  const cells = Uint32Array.from(packed ? packed.split(",") : [], Number);
  const total = cells.length / COLUMNS.length;
  const lowered = texts.map((text) => text.toLowerCase());

  /** @type {(id: string) => HTMLElement} */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const form = /** @type {HTMLFormElement} */ (byId("filters"));
  const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);

  /** @type {(row: number, column: string) => string} */
  const cell = (row, column) => texts[cells[row * COLUMNS.length + COLUMNS.indexOf(column)]];
  /** @type {(column: string, text: string) => string[]} */
  const valuesIn = (column, text) => (LISTS.includes(column) ? text.split(",") : [text]);
  /** @type {(count: number) => string} */
  const grouped = (count) => count.toLocaleString("en");

  // Findings come first. They are the rows that have a group.
  const order = Array.from({ length: total }, (_, row) => row);
  const sorted = order.filter((row) => cell(row, "group")).concat(order.filter((row) => !cell(row, "group")));
  let matches = sorted;
  let start = 0;

  /** @param {HTMLSelectElement} select */
  function fillOptions(select) {
    /** @type {Set<number>} */
    const ids = new Set();
    for (let at = COLUMNS.indexOf(select.name); at < cells.length; at += COLUMNS.length) ids.add(cells[at]);
    const values = new Set([...ids].flatMap((id) => valuesIn(select.name, texts[id])).filter(Boolean));
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    for (const value of [...values].sort(byName)) select.add(new Option(value, value));
  }

  function filter() {
    matches = sorted;
    for (const { name, value } of fields.filter((field) => field.value)) {
      const words = value.toLowerCase();
      const isSearch = name === "search";
      const passes = texts.map((text, id) => (isSearch ? lowered[id].includes(words) : valuesIn(name, text).includes(value)));
      const columns = (isSearch ? ["entry", "reason"] : [name]).map((column) => COLUMNS.indexOf(column));
      matches = matches.filter((row) => columns.some((column) => passes[cells[row * COLUMNS.length + column]]));
    }
    show(0);
  }

  /** @type {(row: number) => HTMLTableRowElement} */
  function tableRow(row) {
    const line = document.createElement("tr");
    for (const column of ["entry", "verdict", "corpus", "device", "tier", "reason"]) {
      const text = cell(row, column);
      const isLink = column === "entry" && cell(row, "group");
      const content = document.createElement(isLink ? "a" : "span");
      if (isLink) content.setAttribute("href", `pages/finding-${row}.html`);
      if (column === "verdict") content.className = `verdict ${text}`;
      // A tier shows its choices without the names of their axes.
      content.textContent = column === "tier" ? text.replace(/[^,=]*=/g, "").replaceAll(",", " · ") : text;
      content.title = text;
      line.insertCell().append(content);
    }
    return line;
  }

  /** @param {number} first */
  function show(first) {
    start = first;
    const rows = matches.slice(start, start + PAGE);
    const shown = `${grouped(start + 1)} to ${grouped(start + rows.length)} of ${grouped(matches.length)}`;
    const whole = matches.length < total ? ` (${grouped(total)} in all)` : "";
    byId("count").textContent = rows.length ? `${shown}${whole}` : `No results match${whole}`;
    byId("results").querySelector("tbody")?.replaceChildren(...rows.map(tableRow));
    byId("previous").toggleAttribute("disabled", start === 0);
    byId("next").toggleAttribute("disabled", start + PAGE >= matches.length);
  }

  function readAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    for (const field of fields) {
      const value = wanted.get(field.name) ?? "";
      // A value that no row has must match nothing, not everything.
      if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value, value));
      }
      field.value = value;
    }
    filter();
  }

  function writeAddress() {
    const set = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
    history.replaceState(null, "", `#${new URLSearchParams(set)}`);
    filter();
  }

  for (const field of fields) if (field instanceof HTMLSelectElement) fillOptions(field);
  form.addEventListener("input", writeAddress);
  form.addEventListener("change", (event) => event.target instanceof HTMLSelectElement && writeAddress());
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => {
    for (const field of fields) field.value = "";
    writeAddress();
  });
  byId("previous").addEventListener("click", () => show(start - PAGE));
  byId("next").addEventListener("click", () => show(start + PAGE));
  addEventListener("hashchange", readAddress);
  readAddress();
})();
