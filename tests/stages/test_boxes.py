from lexchunk.model.rows import Box, Span
from lexchunk.model.source import Look
from lexchunk.stages.boxes import boxes_of

LOOKS = [
    Look(0, 9, box=Box(1, 0.6, 0.1, 0.9, 0.2), column=1),
    Look(10, 19, box=Box(1, 0.1, 0.3, 0.4, 0.4), column=0),
    Look(20, 29),
    Look(30, 39, box=Box(1, 0.5, 0.5, 0.8, 0.6), column=1),
    Look(40, 49, box=Box(2, 0.1, 0.1, 0.2, 0.2), column=1),
]


def test_a_chunk_has_a_box_for_each_page_and_column_in_the_order_of_its_lines():
    assert boxes_of(LOOKS, [[Span(5, 45)], [Span(0, 10), Span(40, 42)]]) == [
        (Box(1, 0.5, 0.1, 0.9, 0.6), LOOKS[1].box, LOOKS[4].box),
        (LOOKS[0].box, LOOKS[4].box),
    ]


def test_text_on_no_printed_line_has_no_box():
    assert boxes_of(LOOKS, [[Span(20, 29)]]) == [()]
    assert boxes_of(LOOKS, []) == []
