"""Prints docs/c-reference.md from the public headers.

A header opens with a comment on its subject. The rest is entries with blank lines between them,
each an optional comment and the declarations that it describes.
"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "include" / "bioopt"
WIDTH = 100

INTRODUCTION = """\
# C reference

<!-- Made by ./dev docs from the headers. Edit those, not this page. -->

`<bioopt/bioopt.h>` includes all of these headers. [c-api.md](c-api.md) shows how they fit
together, and [core.h](#coreh) gives the rules that every function follows.

| Header | Subject |
|---|---|"""

GUARDS = re.compile(
    r"^#ifdef __(cplusplus|GNUC__)\n.*?^#endif\n|^#(ifndef|include|endif|define \w+_H\b)[^\n]*\n",
    re.MULTILINE | re.DOTALL,
)
ENTRY = re.compile(r"(?:^/\*((?s:.*?))\*/\n)?((?:^(?!/\*).+\n)+)", re.MULTILINE)
FUNCTION = re.compile(r"^BIOOPT_(?:API|CHECKED)\s([^(]+)\(([^;]*)\);", re.MULTILINE)
DECLARED = re.compile(r"(bioopt_\w+)(?:\(|\)\(|;)")
CODE = re.compile(r"(`[^`]*`|<bioopt/\w+\.h>|docs/[\w-]+\.md|\b(?:bioopt|BIOOPT)_\w+(?:\(\))?)")


def marked_up(piece: str) -> str:
    if piece.startswith("docs/"):
        page = piece.removeprefix("docs/")
        return f"[{page}]({page})"
    return f"`{piece.strip('`')}`"


def prose(comment: str) -> str:
    """A comment as Markdown, with a line for each paragraph or item of a list."""
    text = re.sub(r"^ \*(?: |$)", "", comment, flags=re.MULTILINE).strip()
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\n|\n(?= - )", text))
    pieces = CODE.split("\n\n".join(paragraphs))
    pieces[0::2] = [re.sub(r"[*<]|\b_", r"\\\g<0>", piece) for piece in pieces[0::2]]
    pieces[1::2] = map(marked_up, pieces[1::2])
    return "".join(pieces)


def prototype(function: re.Match[str]) -> str:
    """Without its attribute macro, and wrapped between parameters."""
    start = " ".join(function[1].split()) + "("
    parameters = " ".join("\0".join(each.split()) for each in re.split("(?<=,)", function[2]))
    lines = textwrap.wrap(
        f"{parameters});", WIDTH, initial_indent=start, subsequent_indent=" " * len(start)
    )
    return "\n".join(lines).replace("\0", " ")


def entry(comment: str, declarations: str) -> Iterator[str]:
    code = FUNCTION.sub(prototype, declarations)
    bare = re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL)
    names = DECLARED.findall(bare) or re.findall(r"BIOOPT_\w+", bare)
    yield "### " + ", ".join(f"`{name}`" for name in names)
    yield f"```c\n{code}```"
    if comment:
        yield prose(comment)
    for component in re.findall(r"bioopt_(\w+)_options_create\(", bare):
        yield f"See [the options of {component}](options.md#{component})."


def read_header(header: Path) -> tuple[str, str]:
    """Its subject as Markdown, and its entries as they are written."""
    opening, _, rest = header.read_text().partition("*/\n")
    return prose(opening.removeprefix("/*")), GUARDS.sub("", rest)


def main() -> None:
    paths = sorted(HEADERS.glob("*.h"), key=lambda path: (path.name != "core.h", path.name))
    headers = {path.name: read_header(path) for path in paths if path.name != "bioopt.h"}
    print(INTRODUCTION)
    for name, (subject, _) in headers.items():
        first_sentence = re.split(r"(?<!et al)[.;](?:\s|$)", subject)[0]
        print(f"| [{name}](#{name.replace('.', '')}) | {first_sentence} |")
    for name, (subject, entries) in headers.items():
        print(f"\n## {name}\n\n{subject}")
        for comment, declarations in ENTRY.findall(entries):
            for paragraph in entry(comment, declarations):
                print(f"\n{paragraph}")


if __name__ == "__main__":
    main()
