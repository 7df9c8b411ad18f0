"use strict";
const [source, chunks, outline, counter] = ["source", "chunks", "outline", "counter"].map((id) => document.getElementById(id));
const cardOf = (number) => document.getElementById(`chunk-${number}`);
const numberOf = (card) => Number(card.id.replace("chunk-", ""));
const piecesOf = (number) => source.querySelectorAll(`[data-chunks~="${number}"]`);
const cards = [...chunks.querySelectorAll("article")];
const flagged = cards.filter((card) => card.matches(".flagged")).map(numberOf);
let current = 0;

// Scroll `pane` until `first` is level with `top`, then as far as it takes to bring `last` into view too.
function align(pane, first, last, top) {
  const box = pane.getBoundingClientRect();
  const start = first.getBoundingClientRect().top;
  const height = last.getBoundingClientRect().bottom - start;
  pane.scrollTop += start - Math.max(box.top + 12, Math.min(top, box.bottom - height - 24));
}

// The side that was clicked stays where it is. A button or link that was pressed keeps the focus, to be pressed again.
function select(number, clicked) {
  const card = cardOf(number);
  if (!card) return;
  current = number;
  const pieces = [...piecesOf(number)];
  const entry = outline?.querySelector(`[data-section="${card.dataset.section}"]`);
  for (const element of document.querySelectorAll(".selected")) element.classList.remove("selected");
  for (const element of [card, card.querySelector(".number"), entry, ...pieces]) element?.classList.add("selected");
  if (clicked !== source && clicked !== chunks) card.scrollIntoView({ block: clicked === outline ? "start" : "nearest" });
  if (clicked === source) align(chunks, card, card, pieces[0].getBoundingClientRect().top);
  else align(source, pieces[0], pieces.at(-1), card.getBoundingClientRect().top);
  if (clicked !== outline) entry?.scrollIntoView({ block: "nearest" });
  if (!clicked?.matches("button, nav")) card.focus({ preventScroll: true });
  if (counter) counter.textContent = `${flagged.indexOf(number) + 1 || "–"} of ${flagged.length}`;
  history.replaceState(null, "", `#${card.dataset.id}`);
}

// Steps start from the chunk that has the focus, which Tab may have moved away from the selected one.
function here() {
  return document.activeElement.matches("article") ? numberOf(document.activeElement) : current;
}
const nextIssue = () => flagged.find((number) => number > here()) ?? flagged[0];
const previousIssue = () => flagged.findLast((number) => number < here()) ?? flagged.at(-1);
const KEYS = { j: () => here() + 1, k: () => here() - 1, n: nextIssue, p: previousIssue };

source.addEventListener("click", (event) => {
  const piece = event.target.closest("[data-chunks]");
  if (!piece || String(getSelection())) return;
  // Overlapping text is in several chunks: each click takes the next.
  const numbers = piece.dataset.chunks.split(" ").map(Number);
  select(numbers[(numbers.indexOf(current) + 1) % numbers.length], source);
});

chunks.addEventListener("click", (event) => {
  const card = event.target.closest("article");
  if (card && !String(getSelection())) select(numberOf(card), chunks);
});

outline?.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link) return;
  event.preventDefault();
  select(named(link.hash.slice(1)), outline);
});

for (const [id, step] of [["next", nextIssue], ["previous", previousIssue]]) {
  document.getElementById(id)?.addEventListener("click", (event) => select(step(), event.currentTarget));
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (Object.hasOwn(KEYS, event.key)) select(KEYS[event.key]());
  if (event.key === "Enter" && event.target.matches("article")) select(numberOf(event.target), chunks);
});

// A link names a chunk by its id, or by its number as `chunk-12`.
function named(name) {
  return cards.findIndex((card) => card.id === name || card.dataset.id === name) + 1;
}
const follow = () => select(named(location.hash.slice(1) || chunks.dataset.start));
addEventListener("hashchange", follow);
addEventListener("load", follow);
