// The table. Only one page of rows is ever in the document, and users' text enters it as text.
"use strict";
const PAGE = 25;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const rows = [
  ...data.ranked.map(([id, title, score, dissimilarity, bits, reason, extras], index) => ({
    rank: index + 1, id, title, score, dissimilarity, name: title || id, reason: data.reasons[reason],
    outlier: bits & 1, copy: bits & 2, accepted: bits & 4, fits: !(bits & 5), ...extras,
  })),
  ...data.skipped.map(([id, kind, accepted, reason, extras]) => ({
    id, name: id, reason: data.reasons[reason], kind, skipped: !accepted, accepted, ...extras,
  })),
];
let sorted = rows, shown = rows, first = 0;

// Make a text what a keyboard would type for it.
const TYPED = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const folded = (text) => text.replace(/[‘’‚‛ʼ′`´]/g, "'").replace(/[“”„‟«»″]/g, '"')
  .normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u00ad\u200b-\u200d]/g, "")
  .replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[ßæœøłđıς]/g, (letter) => TYPED[letter]);
// The folder that all ids share would match every row.
const folders = data.folders.map(folded);
const searchable = (text) =>
  folders.reduce((rest, folder) => rest.replaceAll(` ${folder}`, " /"), ` ${folded(text)}`);
const number = (value) => value?.toLocaleString("en") ?? "";

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function linked(text, href, className = "") {
  const node = element(href ? "a" : "span", className, element("bdi", "", text));
  return href ? Object.assign(node, { href }) : node;
}

// A row's name leads to its card, if it has one, and its id to the page itself.
function documentCell(row) {
  const address = row.url ?? row.id;
  const link = row.link ?? (/^https?:\/\//i.test(address) ? address : "");
  const cell = element("td", "", linked(row.name, row.card ? `#${row.card}` : link, "name"));
  if (row.outlier) cell.append(element("span", "tag broken", "outlier"));
  if (row.accepted) cell.append(element("span", "tag ok", "accepted"));
  if (row.copy) cell.append(element("span", "tag", "copy"));
  if (row.kind) cell.append(element("span", "tag warning", row.kind));
  if (row.title) cell.append(element("div", "muted", linked(row.id, row.card && link)));
  cell.append(element("div", "muted", row.reason));
  if (row.offer) cell.append(accepting.toggle(row.offer, row.name));
  return cell;
}

function draw() {
  const page = shown.slice(first, first + PAGE), last = first + page.length;
  byId("table").tBodies[0].replaceChildren(...page.map((row) => element(
    "tr", "",
    element("td", "number", number(row.rank)),
    documentCell(row),
    element("td", "number", row.score?.toFixed(2) ?? ""),
    element("td", "number wide", number(row.dissimilarity)),
  )));
  byId("count").textContent = page.length
    ? `${number(first + 1)} to ${number(last)} of ${number(shown.length)}`
    : "No document matches.";
  // A button that was really disabled would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", first === 0);
  byId("next").setAttribute("aria-disabled", last === shown.length);
}

// A piece of a path may start in the shared folder, as long as it does not end there.
const endsInside = (row, word) =>
  word.includes("/") && folded(row.id).includes(word, (folders[0]?.length ?? 0) - word.length + 1);

function narrow() {
  const words = searchable(byId("search").value).split(/\s+/).filter(Boolean), kind = byId("show").value;
  const haystack = (row) =>
    row.haystack ??= searchable([row.id, row.title, row.url, row.reason, row.kind].join(" "));
  shown = sorted.filter((row) =>
    (kind === "all" || row[kind]) && words.every((word) => haystack(row).includes(word) || endsInside(row, word)));
  first = 0;
  draw();
}

function sortBy(button) {
  const heading = button.parentElement, { key, first: usual = "ascending" } = button.dataset;
  const order = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? usual;
  document.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const sign = order === "ascending" ? 1 : -1;
  const compare = key === "name" ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  sorted = rows.filter((row) => key in row)
    .sort((a, b) => sign * compare(a[key], b[key]))
    .concat(rows.filter((row) => !(key in row)));
  narrow();
}

function turn(rowsOn) {
  if (first + rowsOn < 0 || first + rowsOn >= shown.length) return;
  first += rowsOn;
  draw();
  if (byId("table").getBoundingClientRect().top < 0) byId("documents").scrollIntoView();
}

byId("search").addEventListener("input", narrow);
byId("show").addEventListener("change", narrow);
byId("previous").addEventListener("click", () => turn(-PAGE));
byId("next").addEventListener("click", () => turn(PAGE));
for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button));
}
function press(button) {
  button.focus();
  button.click();
}

// The rows' links lie between the headings and the buttons that turn the page.
const KEYS = {
  "/": () => byId("search").focus(),
  n: () => press(byId("next")),
  p: () => press(byId("previous")),
};
document.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches(event.key === "/" ? "input" : "input, select")) return;
  event.preventDefault();
  KEYS[event.key]();
});
// Not every browser opens a closed section for a link into it.
document.addEventListener("click", (event) => {
  const target = event.target.closest('a[href^="#rank-"]')?.getAttribute("href");
  if (target) document.querySelector(target).closest("details")?.setAttribute("open", "");
});
// After a reload, a browser may put back what was typed.
addEventListener("pageshow", narrow);
draw();
