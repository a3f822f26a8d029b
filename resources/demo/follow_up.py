"""Stands in for an agent that acts on a check of prices. None of what it does here leaves without an approval."""
import json
from pathlib import Path

from countersign import mail, tools

supplier = tools.call("suppliers__find", name="Example Fasteners")["structuredContent"]
tools.call("suppliers__schedule_review", supplier=supplier["id"], within_days=14,
           reason="Its site shows prices above those that we agreed")

products = Path("outputs/new-products.csv")
products.write_text("product,description,price\n"
                    "09110,Wing nut M8,0.42\n"
                    "09120,Threaded rod M10,3.85\n")

Path("outputs/ticket.json").write_text(json.dumps(
    {"summary": "Example Fasteners has raised some prices", "priority": "normal"}, indent=2))

mail(sender="pricing@demo.example", to=supplier["buyer"], bcc="audit@demo.example",
     subject="New products from Example Fasteners", attachments=[products], path="outputs/to-buying.eml",
     text="Hello,\n\nExample Fasteners has two products that our records lack. The list is attached.\n")
