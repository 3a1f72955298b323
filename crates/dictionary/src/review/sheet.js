const $ = (id) => document.getElementById(id);
const { id, name, languages, columns, entries } = JSON.parse($("data").textContent);
const SKIPPED = { verdict: "", correction: "" };
const KEYS = {
  y: "yes", n: "no", s: "skip", a: "add", c: "correct", u: "undo", Backspace: "undo",
  d: "download", t: "copy", l: "list", r: "retry", Escape: "resume",
  1: "pick-1", 2: "pick-2", 3: "pick-3", 4: "pick-4",
};

// The entry on show, or -1 for the summary.
let current = -1;
// What follows an answer: the next "new" entry, the next "skipped" one, or the "list".
let route = "new";
// The verdict that goes with the text being typed, or null while the field is closed.
let typing = null;
let exported = true;
const steps = [];
// Answers that the browser refused to store.
const unsaved = new Map();

// Each entry has a key of its own, so that two tabs never write over each other's entries.
const storageKey = (index) => `lexmap-review:${id}:${index}`;

// Returns null for an entry that has been neither answered nor skipped.
function load(index) {
  if (unsaved.has(index)) return unsaved.get(index);
  try {
    return JSON.parse(localStorage.getItem(storageKey(index)));
  } catch {
    return null;
  }
}

function store(index, answer) {
  exported = false;
  try {
    if (answer) localStorage.setItem(storageKey(index), JSON.stringify(answer));
    else localStorage.removeItem(storageKey(index));
    unsaved.delete(index);
  } catch {
    unsaved.set(index, answer);
    warn();
  }
}

function warn() {
  $("warning").hidden = false;
  document.querySelector("footer").hidden = true;
}

const loadAll = () => entries.map((_, index) => load(index));
const nextSkipped = (after) => loadAll().findIndex((a, index) => index > after && a && !a.verdict);

function nextNew(after) {
  const answers = loadAll();
  const later = answers.indexOf(null, after + 1);
  return later >= 0 ? later : answers.indexOf(null);
}

// Strings become text nodes, so no word is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Longer labels are left alone: "new" is more likely a corpus than Newari.
const codes = languages.map((label) => (/^[a-z]{2}(-[A-Z]{2})?$/.test(label) ? label : ""));

function languageName(side) {
  if (!codes[side] || !Intl.DisplayNames) return languages[side];
  return new Intl.DisplayNames("en", { type: "language" }).of(codes[side]);
}

const word = (text, side) => element("bdi", { lang: codes[side], translate: false }, text);
const pair = (index) => [word(entries[index].source, 0), " → ", word(entries[index].target, 1)];
const say = (...parts) => $("status").replaceChildren(...parts);

function describe(answer) {
  if (!answer) return ["not seen yet"];
  if (!answer.correction) return [answer.verdict || "skipped"];
  return [answer.verdict === "yes" ? "yes, also " : "no, it is ", word(answer.correction, 1)];
}

function drawEntry(answer) {
  const { source, target, others, neighbors } = entries[current];
  $("source").textContent = source;
  $("target").textContent = target;
  $("hint").hidden = neighbors.length === 0;
  $("neighbors").replaceChildren(...neighbors.flatMap((near) => [", ", word(near, 0)]).slice(1));
  $("earlier").replaceChildren(...(answer ? ["Your answer: ", ...describe(answer)] : []));
  $("picks").hidden = others.length === 0;
  $("others").replaceChildren(...others.map((other, place) => {
    const key = `${place + 1}`;
    const onclick = () => record(corrected("no", other));
    const hint = element("kbd", { ariaHidden: "true" }, key);
    const properties = { id: `pick-${key}`, ariaKeyShortcuts: key, onclick };
    return element("button", properties, word(other, 1), hint);
  }));
  $("choices").hidden = typing !== null;
  $("form").hidden = typing === null;
  // Long words shrink to fit, because the box cannot grow without moving the buttons.
  for (const scale of [1, 0.8, 0.65, 0.5]) {
    $("pair").style.setProperty("--scale", scale);
    if ($("pair").scrollHeight <= $("pair").clientHeight) break;
  }
}

function drawSummary(answers) {
  const count = (verdict) => answers.filter((answer) => answer?.verdict === verdict).length;
  const left = answers.filter((answer) => !answer).length;
  $("heading").textContent = left ? `${left} still to check` : "Finished. Thank you!";
  $("tally").textContent = `${count("yes")} yes, ${count("no")} no, ${count("")} skipped`;
  $("resume").hidden = left === 0;
  $("retry").hidden = count("") === 0;
  $("unfinished").hidden = left + count("") === 0;
  $("rows").replaceChildren(...entries.map(({ source, target }, index) => {
    const answer = answers[index];
    const verdict = element("span", { className: answer?.verdict ?? "" }, ...describe(answer));
    const properties = { id: `row-${index}`, onclick: () => go(index, "list") };
    const row = element("button", properties, word(source, 0), word(target, 1), verdict);
    return element("li", {}, row);
  }));
}

function draw() {
  const answers = loadAll();
  const done = answers.filter(Boolean).length;
  const summary = current < 0;
  Object.assign($("progress"), { max: entries.length, value: done });
  $("count").textContent = `${done} of ${entries.length} done`;
  $("entry").hidden = $("list").hidden = summary;
  $("summary").hidden = $("answers").hidden = !summary;
  $("download").classList.toggle("primary", summary);
  $("undo").disabled = steps.length === 0;
  // Text left on show would lack the newest answers.
  $("text").hidden = true;
  if (summary) drawSummary(answers);
  else drawEntry(answers[current]);
}

function go(index, nextRoute) {
  const from = current;
  const wasListed = route === "list";
  const focused = document.activeElement;
  [current, route, typing] = [index, nextRoute, null];
  draw();
  $("spoken").replaceChildren(...(index < 0 ? [] : pair(index)));
  if (index < 0) (wasListed && from >= 0 ? $(`row-${from}`) : $("summary")).focus();
  else if (from < 0 || !focused.offsetParent || focused.disabled) $("entry").focus();
}

function record(answer) {
  steps.push({ index: current, route, before: load(current), after: answer });
  store(current, answer);
  say(...pair(current), ": ", ...describe(answer));
  if (route === "list") go(-1, "new");
  else go(route === "skipped" ? nextSkipped(current) : nextNew(current), route);
}

// Naming the proposed translation, alone or among several, accepts it.
function corrected(verdict, text) {
  const same = (part) => part.trim().normalize() === entries[current].target.normalize();
  const parts = text.split(/[,;]/).filter((part) => part.trim());
  if (same(text) || (parts.length > 0 && parts.every(same))) {
    return { verdict: "yes", correction: "" };
  }
  return { verdict: parts.some(same) ? "yes" : verdict, correction: text };
}

function openField(verdict) {
  const answer = load(current);
  typing = verdict;
  draw();
  $("prompt").textContent = verdict === "yes" ? "Yes, and it can also be:" : "No, it should be:";
  $("field").value = answer?.verdict === verdict ? answer.correction : "";
  $("field").focus();
}

function undo() {
  const step = steps.pop();
  // An answer that another tab has changed since is not this tab's to take back.
  if (JSON.stringify(load(step.index)) === JSON.stringify(step.after)) {
    store(step.index, step.before);
    say("Undone: ", ...pair(step.index));
  } else {
    say("Not undone: this answer was changed in another tab.");
  }
  go(step.index, step.route);
}

function table() {
  const rows = entries.map(({ source, target, extra }, index) => {
    const { verdict, correction } = load(index) ?? SKIPPED;
    return [source, target, verdict, correction, ...extra];
  });
  const clean = (cell) => cell.replace(/\r\n|[\t\r\n]/g, " ");
  return [columns, ...rows].map((row) => `${row.map(clean).join("\t")}\n`).join("");
}

function download() {
  const file = `${name}.reviewed.tsv`;
  const blob = new Blob([table()], { type: "text/tab-separated-values;charset=utf-8" });
  element("a", { href: URL.createObjectURL(blob), download: file }).click();
  exported = true;
  say("Send back ", element("bdi", {}, file), " from your downloads. No file? Copy as text.");
}

async function copy() {
  Object.assign($("text"), { value: table(), hidden: false });
  $("text").focus();
  $("text").select();
  try {
    await navigator.clipboard.writeText($("text").value);
    exported = true;
    say("Copied. Paste it into a message and send it back.");
  } catch {
    say("Copy all the text below, paste it into a message and send it back.");
  }
}

// The key's place stands in for its letter on layouts that have no Latin letter there.
function keyName({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

function onKey(event) {
  // Safari ends a composition before its last key, which only the code 229 gives away.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat) {
    // A held Enter would press the focused button for one entry after another.
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  if (event.key === "Escape" && current >= 0) {
    if (route === "list" && typing === null) go(-1, "new");
    else go(current, route);
  } else if (typing === null) {
    const button = $(KEYS[keyName(event)]);
    if (!button?.offsetParent) return;
    event.preventDefault();
    button.click();
  }
}

$("yes").onclick = () => record({ verdict: "yes", correction: "" });
$("no").onclick = () => record({ verdict: "no", correction: "" });
// Only an entry opened from the list loses its answer, which may otherwise be another tab's.
$("skip").onclick = () => record((route !== "list" && load(current)) || SKIPPED);
$("add").onclick = () => openField("yes");
$("correct").onclick = () => openField("no");
$("cancel").onclick = () => go(current, route);
$("undo").onclick = undo;
$("download").onclick = download;
$("copy").onclick = copy;
$("list").onclick = () => go(-1, "new");
$("resume").onclick = () => go(nextNew(-1), "new");
$("retry").onclick = () => go(nextSkipped(-1), "skipped");
$("form").onsubmit = (event) => {
  event.preventDefault();
  const text = $("field").value.trim();
  if (text) record(corrected(typing, text));
};
addEventListener("keydown", onKey);
addEventListener("storage", draw);
addEventListener("resize", () => current >= 0 && drawEntry(load(current)));
addEventListener("beforeunload", (event) => {
  if (exported || unsaved.size === 0) return;
  event.preventDefault();
  event.returnValue = true;
});

try {
  localStorage.setItem(storageKey("probe"), "1");
  localStorage.removeItem(storageKey("probe"));
} catch {
  warn();
}
document.title = `Check translations: ${name}`;
$("from").textContent = languageName(0);
$("to").textContent = languageName(1);
$("source").lang = codes[0];
$("target").lang = $("field").lang = codes[1];
document.querySelector("main").hidden = false;
current = nextNew(-1);
draw();
