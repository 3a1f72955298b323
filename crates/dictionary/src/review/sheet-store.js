// The sheet, what the browser keeps of it, and the table that is sent back.
const $ = (id) => document.getElementById(id);
const { id, name, languages, columns, entries } = JSON.parse($("data").textContent);

// Values that the browser refused to store.
const unsaved = new Map();
let exported = true;

function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(`lexmap-review:${id}:${key}`));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    if (value) localStorage.setItem(`lexmap-review:${id}:${key}`, JSON.stringify(value));
    else localStorage.removeItem(`lexmap-review:${id}:${key}`);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
    $("warning").hidden = false;
    document.querySelector("footer").hidden = true;
  }
}

// Each tab has its own speaker and its own steps to undo, and keeps them through a reload.
const tab = { speaker: read("speaker") ?? 1, steps: [] };
try {
  Object.assign(tab, JSON.parse(sessionStorage.getItem(`lexmap-review:${id}`)));
} catch {
  // The tab then starts with nothing to undo.
}

function keepTab() {
  try {
    sessionStorage.setItem(`lexmap-review:${id}`, JSON.stringify(tab));
  } catch {
    // Undo still works until the page is reloaded.
  }
}

// Each part of each entry has a key of its own, so that two tabs never write over each other.
const shelf = (part) => ({
  get: (index, speaker = tab.speaker) => read(`${speaker}:${index}:${part}`),
  set(index, value) {
    exported = false;
    write(`${tab.speaker}:${index}:${part}`, value);
  },
});
// An answer is { verdict, correction }. Besides "yes", "no" and "drop", the verdict is "given" for
// a translation where none was proposed, or "" for a skip. An entry not yet seen has no answer.
const answers = shelf("answer");
// A draft has the same form, and holds words that are typed or picked but not yet saved.
const drafts = shelf("draft");
const comments = shelf("comment");
const SKIPPED = { verdict: "", correction: "" };

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const allAnswers = (speaker) => entries.map((_, index) => answers.get(index, speaker));
const wordsOf = (index) => (drafts.get(index) ?? answers.get(index) ?? SKIPPED).correction;
const nextSkipped = (after) => allAnswers().findIndex((a, index) => index > after && a && !a.verdict);

function nextNew(after) {
  const all = allAnswers();
  const later = all.indexOf(null, after + 1);
  return later >= 0 ? later : all.indexOf(null);
}

function partsOf(text) {
  const parts = text.normalize().split(/[,;|，、；،؛]|\s\/|\/\s/);
  return parts.map((part) => part.trim()).filter(Boolean);
}

// Naming the proposed translation, alone or among several, accepts it, as it does for lexmap.
function corrected(index, verdict, text) {
  const target = entries[index].target.normalize();
  const fold = (part) => part.toLowerCase().replace(/\s+/g, "_");
  const parts = partsOf(text);
  if (parts.length === 0) return { verdict, correction: "" };
  if (text.normalize() === target || parts.every((part) => part === target)) {
    return { verdict: "yes", correction: "" };
  }
  const isNamed = parts.some((part) => fold(part) === fold(target));
  return { verdict: isNamed ? "yes" : verdict, correction: text };
}

function tableRow({ source, target, aim }, index) {
  const { verdict, correction } = answers.get(index) ?? SKIPPED;
  const saved = verdict === "drop" ? "" : correction;
  // Words that no verdict vouches for must not enter a dictionary, but somebody may want them.
  const words = wordsOf(index).trim();
  const loose = words && words !== saved ? `[not saved: ${words}]` : "";
  const comment = `${comments.get(index) ?? ""} ${loose}`.trim();
  return [source, target, verdict === "given" ? "" : verdict, saved, aim, comment];
}

function table(delimiter) {
  const clean = (cell) => cell.replace(/\r\n|[\t\r\n]/g, " ");
  const needsQuotes = (cell) => delimiter === ";" && /[;"]/.test(cell);
  const quote = (cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const rows = [columns, ...entries.map(tableRow)];
  return rows.map((row) => `${row.map(clean).map(quote).join(delimiter)}\n`).join("");
}
