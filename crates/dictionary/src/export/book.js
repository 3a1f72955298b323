const $ = (id) => document.getElementById(id);
const main = document.querySelector("main");
const MOST_SHOWN = 200;
// Phones make accents hard to type, so the search does without them.
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();
const entries = [...main.querySelectorAll("p")].map((node) => ({
  node,
  words: [...node.querySelectorAll(".headword, .target")].map((word) => plain(word.textContent)),
}));

// A whole word comes before the start of one, and that before a match within one.
function closeness(word, query) {
  if (` ${word} `.includes(` ${query} `)) return 3;
  return ` ${word}`.includes(` ${query}`) ? 2 : Number(word.includes(query));
}

function search() {
  const query = plain($("search").value);
  const rated = entries.map(({ node, words }) => [node, Math.max(...words.map((word) => closeness(word, query)))]);
  const found = rated.filter((entry) => query && entry[1] > 0).sort((a, b) => b[1] - a[1]);
  $("found").replaceChildren(...found.slice(0, MOST_SHOWN).map(([node]) => node.cloneNode(true)));
  main.hidden = query !== "";
  const shown = found.length > MOST_SHOWN ? `first ${MOST_SHOWN} of ` : "";
  $("count").textContent = query ? `${shown}${found.length} found` : `${entries.length} entries`;
}

$("search").oninput = search;
$("legend").hidden = !main.querySelector(".unchecked");
document.querySelector("header").hidden = false;
search();
