// Taps and keys, and the guards that keep one from acting when nobody meant it to.
const KEYS = {
  y: "yes", n: "no", c: "no", s: "skip", a: "add", x: "drop", m: "remark", u: "undo",
  Backspace: "undo", d: "download", t: "copy", l: "list", r: "retry",
};
// The times are in milliseconds. Nobody reads and judges an entry within the first two.
const DOUBLE_TAP = 400;
const NEXT_KEY = 300;
const NEXT_LETTER_OF_A_WORD = 1500;
const FINGER_PIXELS = 32;

let lastClick = null;
let lastKey = null;
let quietUntil = 0;
let wordUntil = 0;
let byTouch = matchMedia("(hover: none)").matches;
// An entry with no proposal cannot close its field, so Escape frees the shortcuts there instead.
let leftField = false;

const panel = () => $(current < 0 ? "summary" : "entry");

// The second tap of two often lands on whatever the first one put in that place.
function isSecondTap({ timeStamp, target, detail, clientX, clientY }) {
  if (!lastClick || timeStamp - lastClick.time > DOUBLE_TAP) return false;
  const distance = Math.hypot(clientX - lastClick.x, clientY - lastClick.y);
  return target.closest("button") === lastClick.button || (detail > 0 && distance < FINGER_PIXELS);
}

function guardClick(event) {
  // A shortcut clicks its button by script, and has a guard of its own.
  if (!event.isTrusted) return;
  const button = event.target.closest("button");
  if (isSecondTap(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button && event.type === "click") {
    lastClick = { time: event.timeStamp, x: event.clientX, y: event.clientY, button };
    // A clicked button that kept the focus would be pressed again by Space or Enter.
    if (event.detail > 0 && document.activeElement === button) panel().focus({ preventScroll: true });
  }
}

// The key's place stands in for its letter on layouts that have no Latin letter there.
function keyName({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

function focusField() {
  const { length } = $("field").value;
  leftField = false;
  $("field").focus();
  $("field").setSelectionRange(length, length);
}

function onEscape(target) {
  if (target === $("search") && target.value) {
    target.value = "";
    drawRows();
  } else if (current < 0) {
    if ($("resume").hidden) panel().focus();
    else $("resume").click();
  } else if (target === $("comment")) {
    panel().focus();
  } else if (typing === "given" && !leftField) {
    leftField = true;
    panel().focus();
  } else {
    $("cancel").click();
  }
}

function moveInList(event) {
  const rows = [...$("rows").querySelectorAll("button")];
  const at = rows.indexOf(event.target);
  const moves = at < 0 ? { ArrowDown: 0 } : {
    ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 10, PageUp: Math.max(at - 10, 0), Home: 0, End: rows.length,
  };
  if (event.key in moves) (rows[Math.min(moves[event.key], rows.length - 1)] ?? $("search")).focus();
  else if (event.key === "Enter" && at < 0) rows[0]?.click();
  else return false;
  return true;
}

// Keys that follow each other quickly, or follow a letter that is no shortcut, spell a word.
function isTyping({ timeStamp, key }, isStray) {
  const [isQuick, isInWord] = [timeStamp < quietUntil, timeStamp < wordUntil];
  if (key.length > 1 && key !== "Backspace") return false;
  quietUntil = timeStamp + NEXT_KEY;
  if (isStray || isInWord) wordUntil = timeStamp + NEXT_LETTER_OF_A_WORD;
  if (isInWord && current >= 0) say("Keys are ignored while you type. Pause, then press N or A to write a word.");
  return isQuick || isInWord;
}

function onShortcut(event) {
  const key = keyName(event);
  const isLetter = /^\p{L}$/u.test(event.key);
  let button = $(/^\d$/.test(key) ? `pick-${key}` : KEYS[key]);
  if (button?.id === "list" && current < 0) button = $("search");
  if (!button?.offsetParent) button = null;

  if (button?.id.startsWith("pick-")) {
    // Ticking gives no verdict, so several may follow each other quickly.
  } else if (typing !== null && !leftField) {
    // While the field is open, a letter belongs in it, wherever the focus has gone.
    if (isLetter && entries[current].others.includes(partsOf($("field").value).pop())) {
      $("field").value = $("field").value.replace(/[,\s]*$/, ", ");
    }
    if (isLetter || key === "Backspace") focusField();
    return;
  } else if (isTyping(event, isLetter && !button) || !button) {
    return;
  }
  event.preventDefault();
  if (button === $("search")) button.focus();
  else button.click();
}

function onKey(event) {
  // Safari ends a composition before its last key, which only the code 229 gives away.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target, timeStamp, repeat } = event;
  const isInField = target.matches("input, select, #comment");
  const isAgain = repeat || (key === lastKey?.key && timeStamp - lastKey.time < NEXT_KEY);
  lastKey = { key, time: timeStamp };
  if (!isInField) byTouch = false;
  if (key === "Enter") quietUntil = timeStamp + NEXT_KEY;

  if (key === "Enter" && isAgain) {
    // A held or doubled Enter would answer one entry after another.
  } else if (key === "Escape") {
    if (!repeat) onEscape(target);
  } else if (key === "Enter" && target === $("comment")) {
    panel().focus();
  } else if (key === "Enter" && target === $("entry") && typing !== null) {
    $("submit").click();
  } else if (!(target.closest("#answers") && moveInList(event))) {
    if (!isInField && !repeat) onShortcut(event);
    return;
  }
  event.preventDefault();
}

addEventListener("pointerdown", (event) => { byTouch = event.pointerType !== "mouse"; }, true);
addEventListener("mousedown", guardClick, true);
addEventListener("click", guardClick, true);
addEventListener("keydown", onKey);
$("field").onfocus = () => { leftField = false; };
$("rows").addEventListener("focusin", ({ target }) => {
  for (const row of $("rows").querySelectorAll("[tabindex='0']")) row.tabIndex = -1;
  target.tabIndex = 0;
});
