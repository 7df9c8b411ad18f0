"""The chunk at which a section starts, and the one that a link leads to."""

from bisect import bisect_right

from lexchunk.model.rows import ChunkedDocument


def chunk_numbers(document: ChunkedDocument) -> dict[str, int]:
    """By `chunk_id`, each chunk's number; and by `section_id`, that of the section's first chunk, if it has one."""
    numbers = {chunk.chunk_id: number for number, chunk in enumerate(document.chunks, 1)}
    body = [chunk for chunk in document.chunks if chunk.role == "body"]
    for section in document.sections:
        first = bisect_right(body, section.start_char, key=lambda chunk: chunk.end_char)
        if first < len(body) and body[first].start_char < section.end_char:
            numbers[section.section_id] = numbers[body[first].chunk_id]
    return numbers
