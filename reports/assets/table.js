// @ts-check
// Filters and pages the results. A filter is tested once for each distinct text, not once for each row, and only
// one page of rows is in the document. The address holds the filters and the page, and the table follows the address.
// Text reaches the document through textContent alone.
"use strict";

(() => {
  const PAGE = 100;
  // The order in which `site/table.rs` writes the cells of a row.
  const COLUMNS = [
    "entry", "case", "launch", "corpus", "run", "verdict", "change", "was",
    "device", "profile", "planning", "tier", "feature", "reason", "group",
  ];
  // The columns whose text is a list with commas, any item of which a filter may match.
  const LISTS = ["planning", "tier", "feature"];
  const SEARCHED = ["entry", "case", "launch", "corpus", "device", "profile", "planning", "tier", "reason"];
  // Rows with these verdicts are no results of this run, so they are listed only when they are asked for.
  const NO_RESULTS = ["reference", "not run"];

  /** @type {{ texts: string[], cells: string, selections: [string, number[]][] }} */
  const { texts, cells: packed, selections } = Reflect.get(globalThis, "results");
  const cells = Uint32Array.from(packed ? packed.split(",") : [], Number);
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
  const address = () => new URLSearchParams(location.hash.slice(1));

  // New findings come first, and then the other rows that have a group, which are the other findings.
  const order = Array.from({ length: cells.length / COLUMNS.length }, (_, row) => row);
  const ranks = order.map((row) => Number(!cell(row, "group")) + Number(cell(row, "change") !== "new"));
  const everything = order.sort((a, b) => ranks[a] - ranks[b]);
  const results = everything.filter((row) => !NO_RESULTS.includes(cell(row, "verdict")));
  let page = 1;
  let isTyping = false;

  /** @param {HTMLSelectElement} select */
  function fillOptions(select) {
    /** @type {Set<number>} */
    const ids = new Set();
    for (let at = COLUMNS.indexOf(select.name); at < cells.length; at += COLUMNS.length) ids.add(cells[at]);
    const values = new Set([...ids].flatMap((id) => valuesIn(select.name, texts[id])).filter(Boolean));
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    for (const value of [...values].sort(byName)) select.add(new Option(value, value));
  }

  /** @type {(rows: number[], columns: string[], passes: boolean[]) => number[]} */
  function having(rows, columns, passes) {
    const positions = columns.map((column) => COLUMNS.indexOf(column));
    return rows.filter((row) => positions.some((position) => passes[cells[row * COLUMNS.length + position]]));
  }

  // The rows with the whole phrase in one column, or if there are none, those with each of its words in some column.
  /** @type {(rows: number[], phrase: string) => number[]} */
  function search(rows, phrase) {
    /** @type {(rows: number[], words: string) => number[]} */
    const containing = (rows, words) => having(rows, SEARCHED, lowered.map((text) => text.includes(words)));
    const found = containing(rows, phrase);
    return found.length ? found : phrase.split(/\s+/).reduce(containing, rows);
  }

  /** @type {(wanted: URLSearchParams) => number[]} */
  function matching(wanted) {
    const only = wanted.get("only");
    let rows = only || wanted.get("verdict") || wanted.get("change") ? everything : results;
    if (only) {
      const selected = new Set(selections.find(([name]) => name === only)?.[1]);
      rows = rows.filter((row) => selected.has(row));
    }
    for (const { name } of fields) {
      const value = wanted.get(name);
      if (value && name !== "search") rows = having(rows, [name], texts.map((text) => valuesIn(name, text).includes(value)));
    }
    const phrase = wanted.get("search")?.trim().toLowerCase();
    return phrase ? search(rows, phrase) : rows;
  }

  /** @type {(tag: string, text: string, className?: string) => HTMLElement} */
  function element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  /** @type {(row: number) => HTMLTableRowElement} */
  function tableRow(row) {
    /** @type {(column: string) => string} */
    const of = (column) => cell(row, column);
    /** @type {(...parts: string[]) => HTMLElement} */
    const detail = (...parts) => element("small", parts.filter(Boolean).join(" · "));
    const name = element(of("group") ? "a" : "span", of("entry"), "entry");
    if (of("group")) name.setAttribute("href", `pages/finding-${row}.html`);
    const change = of("change") === of("verdict") ? "" : of("change");
    const contents = [
      [name, detail(of("case") || of("corpus"), of("launch"))],
      [element("span", of("verdict"), `verdict ${of("verdict").replace(" ", "-")}`), detail(change, of("was") && `was ${of("was")}`)],
      [of("device"), detail(of("profile") && `profile ${of("profile")}`, of("run"))],
      // A tier shows its choices without the names of their axes.
      [of("planning").replace(",", " "), detail(...of("tier").replace(/[^,=]*=/g, "").split(","))],
      [of("reason")],
    ];
    const line = document.createElement("tr");
    for (const content of contents) line.insertCell().append(...content);
    return line;
  }

  function show() {
    const wanted = address();
    for (const field of fields) {
      const value = wanted.get(field.name) ?? "";
      // A value that no row has must still show, since it is why nothing matches.
      if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value, value));
      }
      if (field.value !== value) field.value = value;
      // There is nothing to choose from a list of one.
      const isIdle = field instanceof HTMLSelectElement && field.length === 1;
      field.parentElement?.toggleAttribute("hidden", isIdle);
    }
    byId("only").toggleAttribute("hidden", !wanted.get("only"));
    byId("only").firstElementChild?.replaceChildren(`Only: ${wanted.get("only")}`);

    const matches = matching(wanted);
    const pages = Math.max(1, Math.ceil(matches.length / PAGE));
    page = Math.min(Math.max(1, Math.trunc(Number(wanted.get("page"))) || 1), pages);
    const start = (page - 1) * PAGE;
    const rows = matches.slice(start, start + PAGE);
    const shown = `${grouped(start + 1)} to ${grouped(start + rows.length)} of ${grouped(matches.length)}`;
    const whole = matches === results ? "" : ` (${grouped(results.length)} in all)`;
    byId("count").textContent = rows.length ? `${shown}${whole}` : `No results match${whole}`;
    byId("results").querySelector("tbody")?.replaceChildren(...rows.map(tableRow));
    byId("previous").toggleAttribute("disabled", page === 1);
    byId("next").toggleAttribute("disabled", page === pages);
  }

  // Each change is a step that Back undoes, but the letters of one search are one step.
  /** @type {(wanted: URLSearchParams, isLetter?: boolean) => void} */
  function go(wanted, isLetter = false) {
    if (`${wanted}` === `${address()}`) return;
    history[isLetter && isTyping ? "replaceState" : "pushState"](null, "", `#${wanted}`);
    isTyping = isLetter;
    show();
  }

  // Sets or removes one value of the address. Any but the page leads back to the first page.
  /** @type {(name: string, value: string) => void} */
  function set(name, value) {
    const wanted = address();
    if ((wanted.get(name) ?? "") === value) return;
    wanted.delete("page");
    if (value) wanted.set(name, value);
    else wanted.delete(name);
    go(wanted, name === "search");
  }

  for (const field of fields) {
    if (field instanceof HTMLSelectElement) fillOptions(field);
    for (const event of ["input", "change"]) field.addEventListener(event, () => set(field.name, field.value));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => go(new URLSearchParams()));
  byId("only").querySelector("button")?.addEventListener("click", () => set("only", ""));
  byId("previous").addEventListener("click", () => set("page", `${page - 1}`));
  byId("next").addEventListener("click", () => set("page", `${page + 1}`));
  addEventListener("popstate", () => {
    isTyping = false;
    show();
  });
  // On Back from another page, a browser may restore the fields after this script has run.
  addEventListener("pageshow", show);
  show();
})();
