"""Links lead somewhere, and the generated pages follow their sources."""

import re
import subprocess
import sys

import pytest
from support.pages import PAGES, prose


def links(page):
    """Pairs of a file and an anchor, which may be empty."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in targets]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) - {path for path, _ in links(readme)} == set()


def test_the_pages_name_only_what_is_in_the_headers_or_the_r_help(root):
    sources = [*root.glob("include/bioopt/*.h"), *root.glob("bindings/r/man/*.Rd")]
    known = set(re.findall(r"bioopt_\w+", "".join(path.read_text() for path in sources)))
    named = {name for page in PAGES for name in re.findall(r"`(bioopt_\w+)", prose(page))}
    assert named - known == set()


def test_the_option_reference_is_current(root, build):
    script = [sys.executable, root / "docs/generate_options.py", build / "lib/libbioopt.so"]
    page = subprocess.check_output(script, text=True)
    assert (root / "docs/options.md").read_text() == page, "run ./dev docs"


def test_the_c_reference_is_current(root):
    page = subprocess.check_output([sys.executable, root / "docs/generate_reference.py"], text=True)
    assert (root / "docs/c-reference.md").read_text() == page, "run ./dev docs"


def test_the_c_reference_has_every_exported_function(root, build):
    command = ["nm", "--dynamic", "--defined-only", build / "lib/libbioopt.so"]
    exported = set(re.findall(r" T (\w+)", subprocess.check_output(command, text=True)))
    page = (root / "docs/c-reference.md").read_text()
    assert exported
    assert set(re.findall(r"^(?!typedef)\w[\w *]*?(bioopt_\w+)\(", page, re.MULTILINE)) == exported
