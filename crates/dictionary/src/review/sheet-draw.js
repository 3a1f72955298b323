// What is on show, and how it is drawn.

// The entry on show, or -1 for the summary.
let current = -1;
// The verdict that goes with the words in the field, or null while the field is closed.
let typing = null;
let commenting = false;
// The answer as last drawn, which another tab may have changed since.
let shown = null;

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
const isTooWide = (node) => node.scrollWidth > node.clientWidth + 1;

function pair(index) {
  const { source, target } = entries[index];
  return target ? [word(source, 0), " → ", word(target, 1)] : [word(source, 0)];
}

// Browsers can hyphenate few languages, so a word that is too wide gets soft hyphens throughout.
function hyphenate(root) {
  const soften = (run) => run.replace(/\P{M}\p{M}*(?=(?:\P{M}\p{M}*){3})/gu, "$&\u00ad");
  const boxes = root.querySelectorAll("p, .word, button > bdi, button > span");
  for (const box of [...boxes].filter(isTooWide)) {
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      texts.currentNode.data = texts.currentNode.data.replace(/[^\s\u00ad]{10,}/gu, soften);
    }
  }
}

function say(...parts) {
  $("status").replaceChildren(...parts);
  hyphenate($("status").parentNode);
}

function describe(answer) {
  if (!answer) return ["not seen yet"];
  if (answer.verdict === "drop") return ["dropped"];
  if (!answer.correction) return [answer.verdict || "skipped"];
  const lead = { yes: "yes, also ", no: "no, it is ", given: "it is " }[answer.verdict];
  return [lead, word(answer.correction, 1)];
}

function question() {
  const { source, target } = entries[current];
  const again = entries[current - 1]?.source === source;
  if (!target) return again ? "Same word. Another translation?" : "How would you translate it?";
  if (typing === "yes") return "Yes, and it can also be:";
  if (typing === "no") return "No. If you know, it should be:";
  return again ? "Same word. Is this right too?" : "Is it right? Any one meaning is enough.";
}

function sentence([before, marked, after], side) {
  const mark = marked ? element("mark", {}, marked) : "";
  return element("p", { dir: "auto", lang: codes[side] }, before, mark, after);
}

function drawFade() {
  const { scrollTop, scrollHeight, clientHeight, classList } = $("stage");
  classList.toggle("more", scrollHeight - scrollTop > clientHeight + 8);
}

function drawStage() {
  const { source, target, neighbors, examples } = entries[current];
  $("source").textContent = source;
  $("target").textContent = target;
  $("hint").hidden = neighbors.length === 0;
  $("neighbors").replaceChildren(...neighbors.flatMap((near) => [", ", word(near, 0)]).slice(1));
  $("examples").replaceChildren(...examples.slice(0, 2).map((example) => (
    element("li", {}, sentence(example.source, 0), sentence(example.target, 1))
  )));
  const draft = typing === null && drafts.get(current)?.correction;
  const notes = [
    ...(shown ? [". ", "Your answer: ", ...describe(shown)] : []),
    ...(draft ? [". ", "Not saved: ", word(draft, 1)] : []),
  ];
  $("earlier").replaceChildren(...notes.slice(1));
  $("note").hidden = notes.length === 0;
  $("clear").hidden = !shown?.verdict;
  // A long word shrinks before it is broken, and a long phrase before it fills the stage.
  for (const node of [$("source"), $("target")]) {
    for (const scale of [1, 0.85, 0.7, 0.6]) {
      node.style.setProperty("--scale", scale);
      if (!isTooWide(node) && node.offsetHeight < $("stage").clientHeight / 3) break;
    }
  }
}

function drawPicks() {
  const { target, others } = entries[current];
  const picked = typing === null ? [] : partsOf($("field").value);
  const chip = (text, key, isPicked) => {
    const button = element("button", { id: `pick-${key}` }, word(text, 1));
    if (key < 10) {
      button.append(element("kbd", { ariaHidden: "true" }, key));
      button.setAttribute("aria-keyshortcuts", key);
    }
    button.setAttribute("aria-pressed", isPicked);
    button.dataset.word = text;
    return button;
  };
  const chips = others.map((other, at) => chip(other, at + 1, picked.includes(other.normalize())));
  // The proposal comes last, so that no candidate moves when it appears.
  if (target && typing !== null) chips.push(chip(target, 0, typing === "yes"));
  const focused = document.activeElement.closest("#others button")?.id;
  $("others").replaceChildren(...chips);
  if (focused) $(focused)?.focus();
  $("picks").hidden = others.length === 0;
  $("pick-label").textContent = typing === null ? "Or are any of these right?" : "Tick all that are right, then Save.";
  hyphenate($("picks"));
}

// Setting a field to the value that it has would move its caret.
function fill(field, text) {
  if (field.value !== text) field.value = text;
}

function drawEntry() {
  const asking = !entries[current].target;
  const open = typing !== null;
  shown = answers.get(current);
  $("prompt").textContent = question();
  $("form").classList.toggle("asking", asking);
  $("yes").hidden = $("no").hidden = $("add").hidden = open;
  $("field").hidden = $("submit").hidden = !open;
  $("skip").hidden = $("drop").hidden = open && !asking;
  $("cancel").hidden = !open || asking;
  fill($("field"), wordsOf(current));
  fill($("comment"), comments.get(current) ?? "");
  $("comment").hidden = !commenting && !$("comment").value;
  drawStage();
  hyphenate($("stage"));
  drawPicks();
  drawFade();
}

const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/_/g, " ").toLowerCase();

function answerRow({ source, target }, index) {
  const [answer, comment] = [answers.get(index), comments.get(index)];
  const draft = drafts.get(index)?.correction;
  const outcome = element("span", { className: answer?.verdict ?? "" }, ...describe(answer));
  if (draft) outcome.append(" · not saved: ", word(draft, 1));
  if (comment) outcome.append(" · “", element("bdi", {}, comment), "”");
  const cells = [element("span", {}, index + 1), word(source, 0), word(target, 1), outcome];
  return element("button", { id: `row-${index}`, value: index, tabIndex: -1 }, ...cells);
}

function drawRows() {
  const query = searchable($("search").value.trim());
  const hasText = (row) => [...row.children].slice(1).some((cell) => searchable(cell.textContent).includes(query));
  const rows = entries.map(answerRow).filter((row) => row.firstChild.textContent === query || hasText(row));
  const focused = document.activeElement.closest("#rows button")?.id;
  // The list is one stop for Tab, and the arrow keys move within it.
  if (rows.length > 0) rows[0].tabIndex = 0;
  $("rows").replaceChildren(...rows.map((row) => element("li", {}, row)));
  if (focused) $(focused)?.focus();
  $("found").textContent = query ? `${rows.length} of ${entries.length} found` : "Choose a word to change its answer.";
  hyphenate($("rows"));
}

function drawSummary(all) {
  const count = (verdict) => all.filter((answer) => answer?.verdict === verdict).length;
  const left = all.filter((answer) => !answer).length;
  const given = count("given") ? `${count("given")} translated, ` : "";
  $("heading").textContent = left ? `${left} still to check` : "Finished. Thank you!";
  $("tally").textContent = `${count("yes")} yes, ${count("no")} no, ${given}${count("drop")} dropped, ${count("")} skipped`;
  $("resume").hidden = left === 0;
  $("retry").hidden = count("") === 0;
  $("unfinished").hidden = left + count("") === 0;
  drawRows();
}

function drawSpeakers(done) {
  const count = Math.max(read("speakers") ?? 1, tab.speaker);
  $("speaker").replaceChildren(...Array.from({ length: count }, (_, at) => {
    const label = `Speaker ${at + 1}: ${allAnswers(at + 1).filter(Boolean).length} done`;
    return element("option", { value: at + 1, selected: at + 1 === tab.speaker }, label);
  }));
  $("speaker").hidden = count === 1;
  $("afresh").hidden = done === 0;
}

function draw() {
  const all = allAnswers();
  const done = all.filter(Boolean).length;
  const summary = current < 0;
  Object.assign($("progress"), { max: entries.length, value: done });
  $("count").textContent = `${done} of ${entries.length} done`;
  $("entry").hidden = $("list").hidden = $("drop-help").hidden = summary;
  $("summary").hidden = $("answers").hidden = !summary;
  $("download").classList.toggle("primary", summary);
  $("undo").disabled = tab.steps.length === 0;
  drawSpeakers(done);
  if (summary) drawSummary(all);
  else drawEntry();
}
