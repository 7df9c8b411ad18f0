"""Builds Outlook `.msg` files: properties in a compound file, as [MS-OXMSG] and [MS-CFB] lay them out."""

import struct
from datetime import UTC, datetime

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def storage(values, header=8):
    entries, streams = b"", {}
    for number, value in values.items():
        if isinstance(value, datetime):
            ticks = int((value - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds()) * 10**7
            entries += struct.pack("<HHIQ", 0x40, number, 6, ticks)
        elif isinstance(value, int):
            entries += struct.pack("<HHIQ", 3, number, 6, value)
        else:
            kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            entries += struct.pack("<HHIQ", kind, number, 6, len(data))
            streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
    return streams | {"__properties_version1.0": bytes(header) + entries}


def message(values, recipients=(), attachments=(), header=32):
    inner = {f"__recip_version1.0_#{n:08X}": storage(one) for n, one in enumerate(recipients)}
    return storage(values, header) | inner | {f"__attach_version1.0_#{n:08X}": a for n, a in enumerate(attachments)}


def attached_file(name, data, more=()):
    return storage({0x3705: 1, 0x3707: name, 0x3701: data, **dict(more)})


def attached_message(name, values):
    return storage({0x3705: 5, 0x3001: name}) | {"__substg1.0_3701000D": message(values, header=24)}


class Sectors:
    def __init__(self, size):
        self.size, self.data, self.table = size, b"", []

    def add(self, data):
        first, count = len(self.table), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.table += [*range(first + 1, first + count), END][:count]
        return first if count else END


def compound_file(root):
    large, small, entries = Sectors(512), Sectors(64), []

    def add(name, value):
        entries.append(entry := {"name": name, "kind": 1, "right": FREE, "child": FREE, "start": 0, "size": 0})
        index = len(entries) - 1
        if isinstance(value, bytes):
            entry.update(kind=2, start=(small if len(value) < 4096 else large).add(value), size=len(value))
        for inner in value.items() if isinstance(value, dict) else ():
            child = add(*inner)
            entries[child]["right"], entry["child"] = entry["child"], child
        return index

    def numbers(values, count):
        return struct.pack(f"<{len(values)}I", *values).ljust(4 * count, b"\xff")

    add("Root Entry", root)
    entries[0].update(kind=5, start=large.add(small.data), size=len(small.data))
    small_count = -(-len(small.table) // 128)
    small_table = large.add(numbers(small.table, 128 * small_count))
    directory = large.add(
        b"".join(
            struct.pack(
                "<64sHBBIII36xIQ",
                *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1),
                *(FREE, e["right"], e["child"], e["start"], e["size"]),
            )
            for e in entries
        )
    )
    first, count = len(large.table), len(large.table) // 127 + 1
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I", 62, 3, 0xFFFE, 9, 6, count, directory, 0, 4096, small_table, small_count, END, 0
    )
    table = numbers(large.table + [0xFFFFFFFD] * count, 128 * count)
    return header + numbers(range(first, first + count), 109) + large.data + table
