// What the buttons do. This follows sheet-store.js, sheet-draw.js and sheet-input.js in one script.

// What follows an answer: the next "new" entry, the next "skipped" one, or the "list".
let route = "new";

function go(index, nextRoute, { reopen = true } = {}) {
  const from = current;
  const wasListed = route === "list";
  const focused = document.activeElement;
  [current, route, typing, commenting, leftField] = [index, nextRoute, null, false, false];
  if (index >= 0 && !entries[index].target) typing = "given";
  else if (index >= 0 && reopen) typing = drafts.get(index)?.verdict ?? null;
  // Text left on show would lack the newest answers.
  $("text").hidden = true;
  draw();
  $("spoken").replaceChildren(...(index < 0 ? [] : pair(index)));
  if (index < 0) {
    ((wasListed && $(`row-${from}`)) || $("summary")).focus();
    return;
  }
  $("stage").scrollTop = 0;
  if (index !== from) scrollTo(0, 0);
  // On a phone the keyboard would hide the word before it has been read.
  if (typing !== null && !byTouch) focusField();
  else if (!focused.matches("#yes, #skip, #drop, #undo") || !focused.offsetParent || focused.disabled) {
    $("entry").focus({ preventScroll: true });
  }
}

function advance() {
  if (route === "list") go(-1, "new");
  else go(route === "skipped" ? nextSkipped(current) : nextNew(current), route);
}

function record(answer, { keepsDraft = false } = {}) {
  const before = answers.get(current);
  // A tab that was asleep may not have heard of the answer that it would replace.
  if (!same(before, shown) && !same(before, answer)) {
    draw();
    say("This was just answered in another tab. Answer again to change it.");
    return;
  }
  tab.steps.push({ index: current, route, before, after: answer, draft: drafts.get(current) });
  keepTab();
  // The draft goes first, since another tab would take it for a reason to stay on this entry.
  if (!keepsDraft) drafts.set(current, null);
  answers.set(current, answer);
  const was = before?.verdict && !same(before, answer) ? [" (was: ", ...describe(before), ")"] : [];
  say(...pair(current), ": ", ...describe(answer), ...was);
  advance();
}

function undo() {
  const step = tab.steps.pop();
  keepTab();
  // An answer that another tab has changed since is not this tab's to take back.
  if (same(answers.get(step.index), step.after)) {
    answers.set(step.index, step.before);
    if (!drafts.get(step.index)) drafts.set(step.index, step.draft);
    say("Undone: ", ...pair(step.index));
  } else {
    say("Not undone: this answer was changed in another tab.");
  }
  // An open field would take the next U for a letter.
  go(step.index, step.route, { reopen: false });
}

function keepDraft() {
  const correction = $("field").value;
  const isNew = correction !== (answers.get(current)?.correction ?? "");
  drafts.set(current, isNew ? { verdict: typing, correction } : null);
  $("text").hidden = true;
}

function openField(verdict) {
  typing = verdict;
  keepDraft();
  draw();
  // Most taps on No are followed by Save or a candidate, which a phone's keyboard would cover.
  if (verdict === "yes" || !byTouch) focusField();
  else $("entry").focus({ preventScroll: true });
}

function pick({ id: key, dataset }) {
  const picked = dataset.word.normalize();
  const parts = partsOf($("field").value);
  if (key === "pick-0") {
    typing = typing === "yes" ? "no" : "yes";
  } else if (typing !== null && parts.includes(picked)) {
    $("field").value = parts.filter((part) => part !== picked).join(", ");
  } else {
    $("field").value = [...new Set([...parts, picked])].join(", ");
  }
  typing ??= shown?.verdict === "yes" ? "yes" : "no";
  keepDraft();
  draw();
  if (!document.activeElement.closest("#others")) $("entry").focus({ preventScroll: true });
}

function save(event) {
  event.preventDefault();
  if (typing === null) return;
  const answer = corrected(current, typing, $("field").value.trim());
  if (typing === "given" && !answer.correction) focusField();
  else record(answer);
}

function cancel() {
  if (route === "list" && (typing === null || typing === "given")) {
    go(-1, "new");
  } else if (typing !== null && typing !== "given") {
    drafts.set(current, null);
    go(current, route);
  }
}

function changeSpeaker(speaker) {
  Object.assign(tab, { speaker, steps: [] });
  keepTab();
  write("speaker", speaker);
  $("search").value = "";
  route = "new";
  go(nextNew(-1), "new");
}

function startAfresh() {
  const [earlier, speaker] = [tab.speaker, Math.max(read("speakers") ?? 1, tab.speaker) + 1];
  write("speakers", speaker);
  changeSpeaker(speaker);
  say(`You are speaker ${speaker}. Speaker ${earlier}’s answers are kept, in the menu below.`);
}

function unsavedNote() {
  const index = entries.findIndex((_, index) => drafts.get(index)?.correction.trim());
  return index < 0 ? [] : ["Your words for ", word(entries[index].source, 0), " still need Save. "];
}

function download() {
  const file = `${name}${tab.speaker > 1 ? `.speaker-${tab.speaker}` : ""}.reviewed.tsv`;
  const blob = new Blob([table("\t")], { type: "text/tab-separated-values;charset=utf-8" });
  element("a", { href: URL.createObjectURL(blob), download: file }).click();
  exported = true;
  say(...unsavedNote(), "Send back ", element("bdi", {}, file), " from your downloads. No file? Copy as text.");
}

async function copy() {
  // Messages turn tabs into spaces.
  Object.assign($("text"), { value: table(";"), hidden: false });
  $("text").focus();
  $("text").select();
  try {
    await navigator.clipboard.writeText($("text").value);
    exported = true;
    say(...unsavedNote(), "Copied. Paste it into a message and send it back.");
  } catch {
    say(...unsavedNote(), "Copy all the text below, paste it into a message and send it back.");
  }
}

// An idle tab keeps up with the busy one, so that it does not ask for the same answer again.
function onStorage() {
  const isAnswered = current >= 0 && !shown?.verdict && answers.get(current)?.verdict;
  const isWriting = commenting || (current >= 0 && drafts.get(current));
  $("text").hidden = true;
  if (isAnswered && !isWriting && route !== "list") advance();
  else draw();
}

// A change of verdict keeps the words that were saved with the earlier one.
const withWords = (verdict) => ({ verdict, correction: shown?.correction ?? "" });
$("yes").onclick = () => record(withWords("yes"));
$("drop").onclick = () => record(withWords("drop"), { keepsDraft: true });
$("skip").onclick = () => record(answers.get(current) ?? SKIPPED, { keepsDraft: true });
$("clear").onclick = () => record(SKIPPED);
// People type the right word straight after No, so No opens the field for it.
$("no").onclick = () => openField("no");
$("add").onclick = () => openField("yes");
$("form").onsubmit = save;
$("cancel").onclick = cancel;
$("field").oninput = () => {
  keepDraft();
  drawPicks();
};
$("others").onclick = ({ target }) => {
  if (target.closest("button")) pick(target.closest("button"));
};
$("remark").onclick = () => {
  commenting = true;
  draw();
  $("comment").focus();
};
$("comment").oninput = () => {
  commenting = true;
  $("text").hidden = true;
  comments.set(current, $("comment").value);
};
$("undo").onclick = undo;
$("download").onclick = download;
$("copy").onclick = copy;
$("list").onclick = () => {
  $("search").value = "";
  go(-1, "new");
  if (!byTouch) $("search").focus();
};
$("search").oninput = drawRows;
$("rows").onclick = ({ target }) => {
  if (target.closest("button")) go(Number(target.closest("button").value), "list");
};
$("resume").onclick = () => go(nextNew(-1), "new");
$("retry").onclick = () => go(nextSkipped(-1), "skipped");
$("afresh").onclick = startAfresh;
$("speaker").onchange = () => {
  changeSpeaker(Number($("speaker").value));
  say(`These are speaker ${tab.speaker}’s answers.`);
};
$("stage").onscroll = drawFade;
addEventListener("storage", ({ key }) => key?.endsWith(":probe") || onStorage());
// A phone's keyboard and address bar change only the height, which breaks no word differently.
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === width) drawFade();
  else draw();
  width = innerWidth;
});
addEventListener("beforeunload", (event) => {
  if (exported || unsaved.size === 0) return;
  event.preventDefault();
  event.returnValue = true;
});

// This shows the warning at once if the browser stores nothing.
write("probe", 1);
write("probe", null);
document.title = `Check translations: ${name}`;
$("from").textContent = languageName(0);
$("to").textContent = languageName(1);
$("source").lang = codes[0];
$("target").lang = $("field").lang = codes[1];
$("stage").classList.toggle("tall", entries.some(({ examples }) => examples.length > 0));
document.querySelector("main").hidden = false;
// Words that were being typed over an earlier answer come back first.
const interrupted = entries.findIndex((_, index) => drafts.get(index) && ["yes", "no", "given"].includes(answers.get(index)?.verdict));
go(interrupted >= 0 ? interrupted : nextNew(-1), "new");
if (allAnswers().some(Boolean)) say("Welcome back. Not your answers? Start afresh, below.");
else say("Skip if unsure. Drop names, foreign words, inflected forms and slips.");
