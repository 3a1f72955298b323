"use strict";
const PAGE_ROWS = 15;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function switchTheme() {
  const style = document.documentElement.style;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

// Other programs know nothing of the page's variables, so the copy gets the colours on show.
function savePlot(figure) {
  const plot = figure.querySelector("svg");
  const copy = plot.cloneNode(true);
  const copies = all("*", copy);
  all("*", plot).forEach((element, place) => {
    for (const paint of ["fill", "stroke"].filter((paint) => element.hasAttribute(paint))) {
      copies[place].setAttribute(paint, getComputedStyle(element)[paint]);
    }
  });
  const margin = 48;
  const { width, height } = plot.viewBox.baseVal;
  const box = { x: -margin, y: -margin, width: width + 2 * margin, height: height + 2 * margin };
  copy.setAttribute("viewBox", Object.values(box).join(" "));
  // A plot has four units to a pixel.
  copy.setAttribute("width", box.width / 4);
  copy.setAttribute("height", box.height / 4);
  const title = svgElement("title", {});
  title.textContent = figure.querySelector("h3").textContent;
  copy.prepend(title, svgElement("rect", { ...box, fill: getComputedStyle(figure).backgroundColor }));

  const link = document.createElement("a");
  const text = new XMLSerializer().serializeToString(copy);
  link.href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(text);
  link.download = figure.id + ".svg";
  link.click();
}

function connectSlider(slider) {
  const stops = JSON.parse(slider.dataset.stops);
  const input = slider.querySelector("input");
  const paint = { fill: slider.style.color, stroke: "var(--card)", "stroke-width": 16 };
  const marker = svgElement("circle", { class: "marker", r: 24, ...paint });
  slider.closest("figure").querySelector("svg").append(marker);
  input.oninput = () => {
    const stop = stops[input.value];
    for (const field of all("[data-show]", slider)) field.textContent = stop[field.dataset.show];
    input.setAttribute("aria-valuetext", stop.threshold);
    marker.setAttribute("visibility", stop.place ? "visible" : "hidden");
    if (stop.place) marker.setAttribute("transform", `translate(${stop.place})`);
  };
  input.oninput();
}

// Calls `arrange` with a function that sorts rows, whenever a heading is clicked.
function makeSortable(table, arrange) {
  const order = new Intl.Collator().compare;
  const headings = all("th", table);
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.onclick = () => {
      const first = heading.classList.contains("text") ? "ascending" : "descending";
      const reverse = { ascending: "descending", descending: "ascending" };
      const direction = reverse[heading.getAttribute("aria-sort")] ?? first;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", direction);
      const sign = direction === "ascending" ? 1 : -1;
      const key = (cell) => cell.dataset.value ?? (cell.querySelector("bdi") ?? cell).textContent.trim();
      arrange((rows) => {
        const keyed = rows.map((row) => ({ row, key: key(row.cells[column]) }));
        // Rows without a figure stay last in both directions.
        const [filled, empty] = [true, false].map((kept) => keyed.filter(({ key }) => (key !== "–") === kept));
        const numeric = filled.every(({ key }) => !isNaN(key));
        filled.sort((a, b) => sign * (numeric ? a.key - b.key : order(a.key, b.key)));
        return [...filled, ...empty].map(({ row }) => row);
      });
    };
  });
}

function showRows(table, rows) {
  table.tBodies[0].replaceChildren();
  for (const row of rows) table.tBodies[0].append(row);
}

// Only the rows on show are in the page, which keeps it quick with any number of errors.
function connectErrors(table) {
  const [search, shown, more] = ["search", "shown", "more"].map((id) => document.getElementById(id));
  const fold = (text) => text.normalize("NFC").toLowerCase();
  let rows = [...all("tbody tr", table), ...all("tr", table.querySelector("template").content)];
  let limit, words;
  const matching = (wanted) => {
    words ??= new Map(rows.map((row) => [row, all("bdi", row).map((word) => fold(word.textContent))]));
    // The word itself comes first, then rows that name it, and then those where it is part of another.
    const distance = (row) => [words.get(row)[0] === wanted, words.get(row).includes(wanted), true].indexOf(true);
    const found = rows.filter((row) => words.get(row).some((word) => word.includes(wanted)));
    return found.sort((a, b) => distance(a) - distance(b));
  };
  const show = (count) => {
    limit = count;
    const wanted = fold(search.value.trim());
    const found = wanted ? matching(wanted) : rows;
    showRows(table, found.slice(0, limit));
    const counts = [Math.min(found.length, limit), found.length].map((count) => count.toLocaleString("en"));
    shown.textContent = found.length ? `Showing ${counts.join(" of ")}` : "No error has this word";
    more.hidden = found.length <= limit;
  };
  search.oninput = () => show(PAGE_ROWS);
  more.onclick = () => show(4 * limit);
  makeSortable(table, (sorted) => {
    rows = sorted(rows);
    show(limit);
  });
  show(PAGE_ROWS);
}

document.getElementById("theme").onclick = switchTheme;
for (const button of all(".save")) button.onclick = () => savePlot(button.closest("figure"));
all(".slider").forEach(connectSlider);
for (const table of all("table.sortable")) {
  if (table.id === "errors") connectErrors(table);
  else makeSortable(table, (sorted) => showRows(table, sorted(all("tbody tr", table))));
}
document.body.classList.add("live");
