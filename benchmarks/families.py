"""Alignments whose right answer is known: curated ones, and families that evolve along a tree."""

import random
from pathlib import Path

Alignment = dict[str, str]
# A base, and a number that orders it among the bases of all sequences.
Site = tuple[float, str]
TRANSITIONS = {"A": "G", "G": "A", "C": "T", "T": "C"}
INDELS_PER_CHANGE = 0.1


def read_stockholm(path: Path) -> Alignment:
    rows: Alignment = {}
    for line in path.read_text().split("\n//")[0].splitlines():
        if line.strip() and not line.startswith("#"):
            name, letters = line.split()
            rows[name] = rows.get(name, "") + letters.upper().replace(".", "-")
    return rows


def write_fasta(path: Path, rows: Alignment, *, gaps: bool) -> None:
    with path.open("w") as file:
        for number, row in enumerate(rows.values()):
            file.write(f">s{number}\n{row if gaps else row.replace('-', '')}\n")


def mutate(parent: list[Site], distance: float, draw: random.Random) -> list[Site]:
    sites = list(parent)
    for _ in range(int(distance * len(sites) + draw.random())):
        at = draw.randrange(1, len(sites))
        place, base = sites[at]
        length = min(int(draw.paretovariate(1.2)), len(sites) // 20)
        if draw.random() > INDELS_PER_CHANGE:
            sites[at] = place, draw.choice([TRANSITIONS[base], *"ACGT".replace(base, "")])
        elif draw.choice([True, False]):
            del sites[at : at + length]
        else:
            places = sorted(draw.uniform(sites[at - 1][0], place) for _ in range(length))
            sites[at:at] = [(new, draw.choice("ACGT")) for new in places]
    return sites


def evolve(root: list[Site], count: int, height: float, draw: random.Random) -> list[list[Site]]:
    """`count` descendants, each `height` changes a base from the root."""
    if count == 1:
        return [mutate(root, height, draw)]
    branch = height * draw.uniform(0.1, 0.5)
    ancestor = mutate(root, branch, draw)
    left = draw.randint(1, count - 1)
    return [
        leaf
        for part in (left, count - left)
        for leaf in evolve(ancestor, part, height - branch, draw)
    ]


def simulate(count: int, length: int, height: float, seed: int) -> Alignment:
    draw = random.Random(seed)
    root = [(float(place), draw.choice("ACGT")) for place in range(length)]
    leaves = [dict(leaf) for leaf in evolve(root, count, height, draw)]
    places = sorted(set().union(*leaves))
    return {
        f"s{number}": "".join(leaf.get(place, "-") for place in places)
        for number, leaf in enumerate(leaves)
    }
