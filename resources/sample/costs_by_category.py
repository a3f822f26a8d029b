"""Sums the invented costs in each category, the dearest first."""
import csv
from collections import defaultdict
from decimal import Decimal

costs = defaultdict(list)
with open("inputs/costs.csv", newline="") as table:
    for row in csv.DictReader(table):
        costs[row["category"]].append(Decimal(row["cost"]))

with open("outputs/costs-by-category.csv", "w", newline="") as report:
    rows = csv.writer(report)
    rows.writerow(["Category", "Parts", "Total cost", "Average cost"])
    for category, each in sorted(costs.items(), key=lambda item: -sum(item[1])):
        rows.writerow([category, len(each), f"{sum(each):.2f}", f"{sum(each) / len(each):.2f}"])
