"""Sums up the catalogue in a workbook, and leaves its source in the file, hidden, as people often do."""

import csv
from collections import defaultdict

import openpyxl  # type: ignore[import]

with open("inputs/costs.csv", newline="", encoding="utf-8") as file:
    rows = list(csv.DictReader(file))

groups: dict[str, list[dict[str, str]]] = defaultdict(list)
for row in rows:
    groups[row["category"]].append(row)

book = openpyxl.Workbook()
summary = book.active
summary.title = "Summary"
summary.append(["category", "parts", "average cost", "dearest part's contract", "its cost"])
for category, parts in sorted(groups.items()):
    dearest = max(parts, key=lambda part: float(part["cost"]))
    average = sum(float(part["cost"]) for part in parts) / len(parts)
    summary.append([category, len(parts), round(average, 2), dearest["contract"], float(dearest["cost"])])
summary.column_dimensions.group("D", "E", hidden=True)

source = book.create_sheet("Source")
source.append(list(rows[0]))
for row in rows:
    source.append(list(row.values()))
source.sheet_state = "hidden"

book.save("outputs/summary.xlsx")
