"use strict";
const [source, chunks, outline, counter] = ["source", "chunks", "outline", "counter"].map((id) => document.getElementById(id));
const main = document.querySelector("main");
const cardOf = (number) => document.getElementById(`chunk-${number}`);
const numberOf = (card) => Number(card.id.replace("chunk-", ""));
const piecesOf = (number) => [...source.querySelectorAll(`[data-chunks~="${number}"]`)];
const boxesOf = (card) => JSON.parse(card.dataset.boxes ?? "[]");
const pages = new Map([...source.querySelectorAll("[data-page]")].map((page) => [Number(page.dataset.page), page]));
const showsPages = () => main.dataset.view === "printed";
const cards = [...chunks.querySelectorAll("article")];
const flagged = cards.filter((card) => card.matches(".flagged")).map(numberOf);
// Tells this page from one that was written over the same file since, and is reloaded with this one's address.
const opening = `${chunks.dataset.start} ${cards[0]?.dataset.id}`;
let current = 0;

// Scroll `pane` until `first` is level with `top`, then as far as it takes to bring `last` into view too.
function align(pane, first, last, top) {
  const box = pane.getBoundingClientRect();
  const start = first.getBoundingClientRect().top;
  const height = last.getBoundingClientRect().bottom - start;
  pane.scrollTop += start - Math.max(box.top + 12, Math.min(top, box.bottom - height - 24));
}

// Draws the chunk's boxes on its pages. For a page that has no picture, its notice stands in.
function drawBoxes(card) {
  for (const box of source.querySelectorAll(".box")) box.remove();
  return boxesOf(card).flatMap(([number, left, top, right, bottom]) => {
    const page = pages.get(number);
    if (!page?.matches("figure")) return page ?? [];
    const box = page.appendChild(Object.assign(document.createElement("div"), { className: "box" }));
    box.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
    return box;
  });
}

// The side that was clicked stays where it is. A button or link that was pressed keeps the focus, to be pressed again.
function select(number, clicked) {
  const card = cardOf(number);
  if (!card) return;
  current = number;
  const [pieces, boxes] = [piecesOf(number), drawBoxes(card)];
  const places = showsPages() ? boxes : pieces;
  const entry = outline?.querySelector(`[data-section="${card.dataset.section}"]`);
  for (const element of document.querySelectorAll(".selected")) element.classList.remove("selected");
  for (const element of [card, card.querySelector(".number"), entry, ...pieces, ...boxes]) element?.classList.add("selected");
  const fromTop = clicked === outline || card.offsetHeight > chunks.clientHeight - 60;
  if (clicked !== source && clicked !== chunks) card.scrollIntoView({ block: fromTop ? "start" : "nearest" });
  if (clicked === source) align(chunks, card, card, places[0].getBoundingClientRect().top);
  else if (places.length) align(source, places[0], places.at(-1), card.getBoundingClientRect().top);
  if (clicked !== outline) entry?.scrollIntoView({ block: "nearest" });
  if (!clicked?.matches("button, nav")) card.focus({ preventScroll: true });
  if (counter) counter.textContent = `${flagged.indexOf(number) + 1 || "–"} of ${flagged.length}`;
  history.replaceState(opening, "", `#${card.dataset.id}`);
}

// Steps start from the chunk that has the focus, which Tab may have moved away from the selected one.
function here() {
  const card = document.activeElement.closest("article");
  return card ? numberOf(card) : current;
}
const nextIssue = () => flagged.find((number) => number > here()) ?? flagged[0];
const previousIssue = () => flagged.findLast((number) => number < here()) ?? flagged.at(-1);
const KEYS = {
  j: () => select(here() + 1),
  k: () => select(here() - 1),
  n: () => select(nextIssue()),
  p: () => select(previousIssue()),
  s: () => (document.activeElement === source ? cardOf(current || 1) : source)?.focus({ preventScroll: true }),
  t: () => pages.size && showView(showsPages() ? "sheet" : "printed"),
};

function showView(view) {
  main.dataset.view = view;
  select(current, chunks);
}

// The chunks with a box on this page for which `test` holds, given its edges on the screen.
function chunksOn(page, test) {
  const { x, y, width, height } = page.getBoundingClientRect();
  const holds = ([number, left, top, right, bottom]) =>
    pages.get(number) === page && test(x + left * width, y + top * height, x + right * width, y + bottom * height);
  return cards.filter((card) => boxesOf(card).some(holds)).map(numberOf);
}

// The selected chunk if it shows in the source, or else the first that does.
function chunkInView() {
  const view = source.getBoundingClientRect();
  const overlaps = (top, bottom) => bottom > view.top + 12 && top < view.bottom;
  const shows = (element) => overlaps(element.getBoundingClientRect().top, element.getBoundingClientRect().bottom);
  const numbers = showsPages()
    ? [...pages.values()].filter(shows).flatMap((page) => chunksOn(page, (_, top, __, bottom) => overlaps(top, bottom)))
    : [...source.querySelectorAll("[data-chunks]")].filter(shows).map((piece) => parseInt(piece.dataset.chunks));
  return numbers.includes(current) ? current : numbers[0];
}

source.addEventListener("click", ({ target, x, y }) => {
  if (String(getSelection())) return;
  const page = target.closest("figure");
  const numbers = page
    ? chunksOn(page, (left, top, right, bottom) => left <= x && x <= right && top <= y && y <= bottom)
    : (target.closest("[data-chunks]")?.dataset.chunks.split(" ").map(Number) ?? []);
  // Overlapping text is in several chunks: each click takes the next.
  select(numbers[(numbers.indexOf(current) + 1) % numbers.length], source);
});

chunks.addEventListener("click", (event) => {
  const [card, link] = [event.target.closest("article"), event.target.closest("a[href]")];
  if (card && (link || !String(getSelection()))) select(numberOf(card), chunks);
  if (!link) return;
  event.preventDefault();
  history.pushState(opening, "", link.hash); // so that Back returns here
  select(named(link.hash.slice(1)));
});

for (const button of document.querySelectorAll("button[data-view]")) {
  button.addEventListener("click", () => showView(button.dataset.view));
}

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
  if (Object.hasOwn(KEYS, event.key)) KEYS[event.key]();
  if (event.key === "Enter" && event.target === source) select(chunkInView(), source);
  if (event.key === "Enter" && event.target.matches("article")) select(numberOf(event.target), chunks);
});

// A link names a chunk by its id, or by its number as `chunk-12`.
function named(name) {
  return cards.findIndex((card) => card.id === name || card.dataset.id === name) + 1;
}
function follow() {
  const isStale = history.state && history.state !== opening;
  select((!isStale && named(location.hash.slice(1))) || named(chunks.dataset.start));
}
addEventListener("hashchange", follow);
addEventListener("load", follow);
