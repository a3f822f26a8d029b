"""Writes three files that belong together: notes, and the table and the chart that they link to."""

import csv
import struct
import zlib

SPEND = {"Fasteners": 48200, "Bearings": 31750, "Abrasives": 18400, "Seals": 9300, "Gloves": 6150}

with open("outputs/spend.csv", "w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([("category", "spend"), *SPEND.items()])

WIDTH, HEIGHT, MARGIN = 680, 320, 40
PAPER, RULE, BAR = b"\xff\xff\xff", b"\xe3\xe6\xeb", b"\x2f\x5f\xe0"


def line_of_chart(y: int) -> bytes:
    """A bar for each category, and a rule for each 10,000."""
    level = (HEIGHT - MARGIN - y) * 200
    ground = RULE if level >= 0 and level % 10_000 == 0 else PAPER
    bars = (BAR if 0 < level <= spend else ground for spend in SPEND.values())
    return PAPER * MARGIN + b"".join(ground * 24 + bar * 72 + ground * 24 for bar in bars) + PAPER * MARGIN


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


with open("outputs/chart.png", "wb") as picture:
    picture.write(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(b"".join(b"\0" + line_of_chart(y) for y in range(HEIGHT))))
        + chunk(b"IEND", b"")
    )

total = sum(SPEND.values())
with open("outputs/notes.md", "w", encoding="utf-8") as file:
    file.write(
        f"# Spending in the first quarter\n\n"
        f"We spent EUR {total:,}, and {SPEND['Fasteners'] / total:.0%} of it on fasteners.\n\n"
        f"![Spending by category](chart.png)\n\n"
        f"From the left: {', '.join(SPEND).lower()}. The figures are in [the table](spend.csv).\n"
    )
