"""The README and the pages under docs/, taken apart into prose and fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^(?:<!-- not run: (.+) -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


@dataclass
class Block:
    line: int
    excuse: str | None
    language: str
    text: str


def blocks(page):
    text = page.read_text()
    return [
        Block(text.count("\n", 0, found.start(2)) + 1, *found.groups())
        for found in FENCED.finditer(text)
    ]


def prose(page):
    return FENCED.sub("", page.read_text())
