"use strict";
const source = document.getElementById("source");
const chunks = document.getElementById("chunks");
const cardOf = (number) => document.getElementById(`chunk-${number}`);
const numberOf = (card) => Number(card.id.replace("chunk-", ""));
const piecesOf = (number) => source.querySelectorAll(`[data-chunks~="${number}"]`);
let current = 0;

// Scroll `pane` until `first` is level with `top`, then as far as it takes to bring `last` into view too.
function align(pane, first, last, top) {
  const box = pane.getBoundingClientRect();
  const start = first.getBoundingClientRect().top;
  const height = last.getBoundingClientRect().bottom - start;
  pane.scrollTop += start - Math.max(box.top + 12, Math.min(top, box.bottom - height - 24));
}

// The side that was clicked stays where it is.
function select(number, clicked) {
  const card = cardOf(number);
  if (!card) return;
  current = number;
  const pieces = [...piecesOf(number)];
  for (const element of document.querySelectorAll(".selected")) element.classList.remove("selected");
  for (const element of [card, card.querySelector(".number"), ...pieces]) element.classList.add("selected");
  if (!clicked) card.scrollIntoView({ block: "nearest" });
  if (clicked === source) align(chunks, card, card, pieces[0].getBoundingClientRect().top);
  else align(source, pieces[0], pieces.at(-1), card.getBoundingClientRect().top);
  card.focus({ preventScroll: true });
}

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

document.getElementById("next")?.addEventListener("click", () => {
  const flagged = [...chunks.querySelectorAll(".flagged")].map(numberOf);
  select(flagged.find((number) => number > current) ?? flagged[0]);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j") select(current + 1);
  if (event.key === "k") select(current - 1);
  if (event.key === "Enter" && event.target.matches("article")) select(numberOf(event.target), chunks);
});

const follow = () => select(Number(location.hash.replace("#chunk-", "")));
addEventListener("hashchange", follow);
addEventListener("load", follow);
