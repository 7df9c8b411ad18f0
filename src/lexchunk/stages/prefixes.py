"""What `embed_text` says before a chunk's text: which document it is from, where in it, and its context."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from textwrap import shorten
from typing import Any

from lexchunk.config import Config
from lexchunk.model.stages import Caption

# A long prefix makes a document's chunks look alike to an embedding model, so the identity is kept short.
_LONGEST_NAME = 120
_MOST_PARTIES = 4


class Prefixes:
    def __init__(self, caption: Caption, doc_type: str | None, fits: Callable[[str], bool]) -> None:
        self._identities = _identities(caption, doc_type)
        self._fits = fits
        self._known: dict[tuple[tuple[str, ...], str | None, str | None], str] = {}

    def prefix(self, section_path: tuple[str, ...], term: str | None, context: str | None) -> str:
        """The fullest prefix that fits."""
        key = section_path, term, context
        if key not in self._known:
            fullest = next(filter(self._fits, self._shortenings(*key)), "")
            self._known[key] = fullest and f"{fullest}\n\n"
        return self._known[key]

    def _shortenings(self, titles: tuple[str, ...], term: str | None, context: str | None) -> Iterator[str]:
        """The outer titles go first, then the context, the innermost title and the term, and the identity last."""
        identity, definition = self._identities[0], term and f"Definition of {term}"
        for first in range(max(1, len(titles))):
            yield "\n".join(filter(None, [_trail(identity, *titles[first:], definition), context]))
        yield _trail(identity, *titles[-1:], definition)
        yield _trail(identity, definition)
        yield from self._identities
        words = self._identities[-1].split()
        yield from (" ".join(words[:count]) for count in range(len(words) - 1, 0, -1))


def counter_for(config: Config) -> Callable[[str], int] | None:
    if config.tokenizer is None:
        return None
    from lexchunk.tokens import token_counter

    return token_counter(config.tokenizer).count


def leaves_room(count: Callable[[str], int] | None, most: int | None, prefix: str, text: str = "") -> bool:
    """A prefix may take half of the token cap, and no more than the text leaves, if that is known."""
    return not (count and most) or (2 * count(prefix) <= most and (not text or count(f"{prefix}\n\n{text}") <= most))


def embed_again(
    caption: Caption, doc_type: str | None, chunks: Mapping[str, Sequence[Any]], config: Config
) -> dict[str, list[Any]]:
    """`embed_text` and `token_count` for chunks that can't be cut again, so that each prefix must fit its text."""
    count, texts = counter_for(config), []
    for text, path, *place in zip(
        *map(chunks.__getitem__, ("text", "section_path", "defined_term", "context")), strict=True
    ):
        fits = partial(leaves_room, count, config.max_tokens, text=text)
        texts.append(Prefixes(caption, doc_type, fits).prefix(tuple(path), *place) + text)
    return {"embed_text": texts, "token_count": [count and count(text) for text in texts]}


def _identities(caption: Caption, doc_type: str | None) -> list[str]:
    """The ways to name the document, fullest first: `Lease between Acme Inc. and Birch LLC`, then `Lease`."""
    title = _short(caption.title)
    if case_name := _short(caption.case_name):
        has_own_title = title and doc_type != "opinion" and case_name.casefold() not in title.casefold()
        return [f"{case_name}, {title}", case_name] if has_own_title else [case_name]
    names = [_short(name) for name in caption.parties if name not in title][:_MOST_PARTIES]
    if not title or not names:
        return [title or "; ".join(names)]
    return [f"{title} between {', '.join(names[:-1])} and {names[-1]}" if names[1:] else f"{title} ({names[0]})", title]


def _short(name: str | None) -> str:
    return shorten(name or "", _LONGEST_NAME, placeholder="") or (name or "")[:_LONGEST_NAME].strip()


def _trail(*steps: str | None) -> str:
    return " › ".join(filter(None, steps))
