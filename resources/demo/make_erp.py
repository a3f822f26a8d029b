"""Makes erp.db, the database that the demo's change sets update, beside this file."""
import csv
import sqlite3
from pathlib import Path

with Path(__file__).with_name("inventory.csv").open(newline="", encoding="utf-8") as file:
    with sqlite3.connect(Path(__file__).with_name("erp.db")) as database:
        database.execute("CREATE TABLE prices (sku TEXT PRIMARY KEY, description TEXT, agreed_price NUMERIC)")
        database.executemany("INSERT INTO prices VALUES (:sku, :description, :agreed_price)", csv.DictReader(file))
