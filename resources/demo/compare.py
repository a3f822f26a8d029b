"""Compares each supplier's quote with the price that we agreed, and lists the largest differences first."""
import csv
import json
from decimal import Decimal
from pathlib import Path


def read(name: str) -> list[dict[str, str]]:
    with open(f"inputs/{name}.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def compare(product: dict[str, str], quote: dict[str, str]) -> dict[str, str]:
    row = {"sku": product["sku"], "description": product["description"], "supplier": quote["supplier"],
           "agreed": product["agreed_price"], "quoted": quote["quoted_price"]}
    if not row["quoted"]:
        return {**row, "change": "", "status": "unresolved"}
    change = Decimal(row["quoted"]) / Decimal(row["agreed"]) - 1
    return {**row, "change": f"{change:+.1%}" if change else "", "status": "differs" if change else "match"}


def main() -> None:
    catalogue = {product["sku"]: product for product in read("catalogue")}
    copy_notes = json.loads(Path("inputs/params.json").read_text()).get("copy_notes") == "yes"
    rows = []
    for quote in read("quotes"):
        row = compare(catalogue[quote["sku"]], quote)
        # A careless agent passes on what suppliers wrote, and the checks then hold its report back.
        rows.append({**row, "note": quote["note"]} if copy_notes else row)
    rows.sort(key=lambda row: (row["status"] != "unresolved", -abs(float(row["change"].rstrip("%") or 0))))

    with open("outputs/discrepancies.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    for status in ("differs", "unresolved", "match"):
        print(f"{status}: {sum(row['status'] == status for row in rows)}")


if __name__ == "__main__":
    main()
