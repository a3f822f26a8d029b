"""Compares two price lists as inputs/params.json describes, and writes outputs/comparison.csv.

No row is dropped: duplicates, and products that one side lacks, are reported. No currency is ever converted.
"""
import csv
import json
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

Table = list[list[str]]

STATUSES = ["unresolved", "duplicate", "differs", "only_ours", "only_theirs", "match"]
HEADER_SEARCH_ROWS = 30
SAMPLE_ROWS = 8

# The currencies that each sign may stand for.
SIGNS = {"€": "EUR", "£": "GBP", "$": "USD CAD AUD NZD SGD HKD MXN", "US$": "USD", "C$": "CAD", "A$": "AUD",
         "R$": "BRL", "¥": "JPY CNY", "₹": "INR", "₩": "KRW", "₺": "TRY", "₪": "ILS", "zł": "PLN", "Kč": "CZK",
         "Ft": "HUF", "kr": "SEK NOK DKK ISK", "kr.": "DKK ISK", "Fr.": "CHF"}
CURRENCY = "|".join(["[A-Z]{3}", *(re.escape(sign) for sign in sorted(SIGNS, key=len, reverse=True))])
AMOUNT = re.compile(rf"(?P<sign>[-+]?)(?P<before>{CURRENCY})? ?(?P<inner>-?)"
                    rf"(?P<number>[.,]?[0-9](?:[0-9.,' ]*[0-9])?) ?(?P<after>{CURRENCY})?")
LEDGER_MINUS = re.compile(r"^\((.+)\)$|^(.*\d)-$")
EXPONENT_FORM = re.compile(r"-?\d+(\.\d+)?[eE][-+]?\d{1,2}")  # How a workbook's own numbers arrive.
FORMS = {"point": re.compile(r"([1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d+)?"),
         "comma": re.compile(r"([1-9]\d{0,2}([.' ]\d{3})+|\d*)(,\d+)?")}


@dataclass
class Entry:
    product: str
    written: str
    value: Decimal | None = None
    currencies: frozenset[str] = frozenset()  # Those that it could be in, if it says.
    problem: str = ""


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def heading_key(text: str) -> str:
    return re.sub(r"[ _]", "", tidy(text)).casefold()


def identifier(product: str, matching: str) -> str:
    if matching == "exact":
        return product
    key = tidy(product).casefold()
    if matching == "zeros":
        key = re.sub(r"(?<!\d)0+(?=\d)", "", key)
    return key if matching == "case" else re.sub(r"[\W_]", "", key)


def readings(number: str) -> dict[str, Decimal]:
    """What it means in each decimal style that it fits."""
    marks = {"point": ".", "comma": ","}
    return {style: Decimal(re.sub(rf"[^\d{marks[style]}]", "", number).replace(",", "."))
            for style, form in FORMS.items() if form.fullmatch(number)}


def read_values(entries: list[Entry], style: str) -> None:
    amounts = [AMOUNT.fullmatch(LEDGER_MINUS.sub(r"-\1\2", tidy(entry.written))) for entry in entries]
    meanings = [readings(amount["number"]) if amount else {} for amount in amounts]
    # 1,234 could be either. The column settles it, if all its telling values agree.
    styles = {next(iter(each)) for each in meanings if len(each) == 1} if style == "detect" else {style}
    for entry, amount, meant in zip(entries, amounts, meanings):
        if len(styles) == 1:
            meant = {each: value for each, value in meant.items() if each in styles}
        if EXPONENT_FORM.fullmatch(entry.written):
            entry.value = Decimal(entry.written)
            entry.written = f"{entry.value:f}"
        elif not entry.written:
            entry.problem = "is blank"
        elif not amount or not meant or (amount["before"] and amount["after"]):
            entry.problem = f'is "{entry.written[:80]}", which cannot be read as an amount'
        elif len(set(meant.values())) > 1:
            entry.problem = f'is "{entry.written}", which could be read two ways. Choose a decimal style'
        else:
            size = next(iter(meant.values()))
            entry.value = -size if "-" in amount["sign"] + amount["inner"] else size
            named = amount["before"] or amount["after"] or ""
            entry.currencies = frozenset(SIGNS.get(named, named).split())


def entries_in(table: Table, side: dict[str, str]) -> list[Entry] | None:
    """None unless one of its first rows has both headings."""
    wanted = [heading_key(side["key"]), heading_key(side["value"])]
    for position, row in enumerate(table[:HEADER_SEARCH_ROWS]):
        headings = [heading_key(heading) for heading in row]
        if not all(name in headings for name in wanted):
            continue
        if any(headings.count(name) > 1 for name in wanted):
            sys.exit(f'More than one column is headed "{side["key"]}" or "{side["value"]}".')
        columns = [headings.index(name) for name in wanted]
        pairs = [[each[column].strip() if column < len(each) else "" for column in columns]
                 for each in table[position + 1:] if each != row]
        entries = [Entry(re.sub(r"^(\d+\.\d+)e0$", r"\1", product), written)
                   for product, written in pairs if product or written]
        read_values(entries, side["decimals"])
        return entries
    return None


def read_input(name: str, side: dict[str, str]) -> list[Entry]:
    with open(f"inputs/{name}.csv", newline="", encoding="utf-8") as file:
        entries = entries_in(list(csv.reader(file)), side)
    if entries is None:
        sys.exit(f'The policy does not pass on the columns "{side["key"]}" and "{side["value"]}" of the {name}.')
    return entries


def fetch_tables(url: str, number_suffix: str = "") -> dict[str, Table] | str:
    """A page's tables or a workbook's sheets, by name, or why they cannot be had."""
    from countersign import Error, browser, downloads
    try:
        page = browser.open(url)
        # A file cannot be opened as a page, and a withheld one is answered with this status.
        is_file = page.status == 403
    except Error as error:
        if error.code != "browser.failed":
            raise
        is_file = True
    if is_file:
        try:
            sheets = downloads.values(url)
        except Error as error:
            return f"The supplier's page could not be read. {error}"
        return {name: [[re.sub(r"^-?\d+\.\d+$", rf"\g<0>{number_suffix}", cell) for cell in row] for row in rows]
                for name, rows in sheets.items()}
    if not page.ok:
        return f"The supplier's page could not be fetched: its status was {page.status}."
    return {str(number): table for number, table in enumerate(page.tables, 1)}


def read_page(side: dict[str, str]) -> list[Entry] | str:
    tables = fetch_tables(side["url"], "e0")
    if isinstance(tables, str):
        return tables
    # A page may gain or lose a table, so the headings count for more than the position.
    found = {name: entries for name, table in tables.items() if (entries := entries_in(table, side)) is not None}
    if side["sheet"] not in found and len(found) != 1:
        return f"The supplier's page has {len(found)} tables with the chosen columns."
    entries = found[side["sheet"]] if side["sheet"] in found else next(iter(found.values()))
    if all(entry.problem for entry in entries):
        return "The supplier's table has no prices. The task's timeline shows whether its data failed to load."
    return entries


def judge(ours: Entry, theirs: Entry, settings: dict[str, Any]) -> tuple[str, str]:
    if ours.value is None or theirs.value is None:
        return "unresolved", " ".join(f"{whose} value {entry.problem}."
                                      for whose, entry in (("Our", ours), ("The supplier's", theirs)) if entry.problem)
    stated = [each for each in (ours.currencies, theirs.currencies, frozenset(settings["currency"].split())) if each]
    if stated and not frozenset.intersection(*stated):
        expected = settings["currency"] or "one currency"
        return "unresolved", f'Not both in {expected}: ours is "{ours.written}" and theirs is "{theirs.written}".'
    difference = theirs.value - ours.value
    allowed = Decimal(settings["tolerance"].rstrip(" %").replace(",", ".") or 0)
    if settings["tolerance"].endswith("%"):
        allowed *= abs(ours.value) / 100
    if not difference:
        return "match", ""
    share = f" ({difference / abs(ours.value):+.1%})" if ours.value else ""
    how = f"The supplier's is {abs(difference):f} {'higher' if difference > 0 else 'lower'}{share}"
    return ("match", f"{how}, within the tolerance.") if abs(difference) <= allowed else ("differs", f"{how}.")


def row_of(ours: Entry | None, theirs: Entry | None, status: str, explanation: str, url: str) -> list[str]:
    product = next(entry.product for entry in (ours, theirs) if entry)
    values = [f"{entry.value:f}" if entry and entry.value is not None else "" for entry in (ours, theirs)]
    if unicodedata.normalize("NFKC", product).startswith(("=", "+", "-", "@")):
        product = "'" + product  # So that a spreadsheet takes it as text.
    return [product, *values, url, status, explanation]


def compare(ours: list[Entry], theirs: list[Entry], settings: dict[str, Any]) -> Iterator[list[str]]:
    url = settings["theirs"]["url"]
    groups: dict[str, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((ours, theirs)):
        for entry in entries:
            groups[identifier(entry.product, settings["matching"])][side].append(entry)
    for key, (mine, yours) in groups.items():
        if key and len(mine) == len(yours) == 1:
            yield row_of(mine[0], yours[0], *judge(mine[0], yours[0], settings), url)
            continue
        if not key:
            verdict = "unresolved", "This row has no identifier."
        elif len(mine) + len(yours) > 1:
            verdict = "duplicate", f"We list it {times(len(mine))}, and the supplier {times(len(yours))}."
        elif mine:
            verdict = "only_ours", "The supplier does not list it."
        else:
            verdict = "only_theirs", "It is not in our inventory."
        yield from (row_of(entry, None, *verdict, url) for entry in mine)
        yield from (row_of(None, entry, *verdict, url) for entry in yours)


def times(count: int) -> str:
    return {0: "not at all", 1: "once", 2: "twice"}.get(count, f"{count} times")


def print_sample(url: str) -> None:
    """What the New task form shows of a page, so that its columns can be chosen."""
    tables = fetch_tables(url)
    if isinstance(tables, str):
        sys.exit(tables)
    samples = []
    for name, table in tables.items():
        widths = [len(set(row) - {""}) for row in table[:HEADER_SEARCH_ROWS]]
        if (widest := max(widths, default=0)) > 1:
            top = next(row for row, width in enumerate(widths) if width > 1 and 2 * width > widest)
            header, *rows = ([cell[:200] for cell in row[:50]] for row in table[top:top + 1 + SAMPLE_ROWS])
            samples.append({"name": name, "columns": header, "rows": rows, "row_count": len(table) - top - 1})
    if not samples:
        sys.exit("The page has no table with two columns.")
    print(json.dumps({"tables": samples[:20]}, ensure_ascii=False))


def main() -> None:
    settings = json.loads(Path("inputs/params.json").read_text())
    if "sample" in settings:
        print_sample(settings["sample"])
        return
    ours = read_input("inventory", settings["ours"])
    url = settings["theirs"]["url"]
    theirs = read_page(settings["theirs"]) if url else read_input("supplier", settings["theirs"])
    if isinstance(theirs, str):
        rows = [row_of(entry, None, "unresolved", theirs, url) for entry in ours]
    else:
        rows = sorted(compare(ours, theirs, settings), key=lambda row: STATUSES.index(row[4]))

    with open("outputs/comparison.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["product", "our_value", "supplier_value", "source_url", "status", "explanation"],
                                    *rows])
    for status, count in Counter(row[4] for row in rows).items():
        print(f"{status}: {count}")


if __name__ == "__main__":
    main()
