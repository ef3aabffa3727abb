"""Simulated families of nucleotide sequences, in the forms that an aligner meets."""

KINDS = ["related", "identical", "single", "fragments", "gapped", "unrelated", "ambiguous"]


def bases(generator, length, letters="ACGT"):
    return "".join(generator.choices(letters, k=length))


def descend(generator, ancestor, letters="ACGT"):
    """A copy with substitutions, insertions and deletions."""
    changes = generator.choices([None, 0, 1, 3], [85, 4, 8, 3], k=len(ancestor))
    return "".join(
        base if change is None else bases(generator, change, letters)
        for base, change in zip(ancestor, changes, strict=True)
    )


def fragment(generator, sequence):
    """It may be empty."""
    start, end = sorted(generator.choices(range(len(sequence) + 1), k=2))
    return sequence[start:end]


def family(generator, kind, count=None, length=None):
    """A mapping from FASTA headers to sequences."""
    count = 1 if kind == "single" else count or generator.randint(2, 30)
    ancestor = bases(generator, length or generator.choice([1, 5, 40, 200]))
    makers = {
        "related": lambda: descend(generator, ancestor),
        "identical": lambda: ancestor,
        "fragments": lambda: fragment(generator, descend(generator, ancestor)),
        "gapped": lambda: descend(generator, ancestor, "ACGT--.~"),
        "unrelated": lambda: bases(generator, generator.randint(1, 2 * len(ancestor))),
        "ambiguous": lambda: descend(generator, ancestor.replace("T", "u"), "acgtUNnRyKX?"),
    }
    rows = [ancestor] + [makers[kind]() for _ in range(count - 1)]
    return {f"s{count - i} strain {i}": row for i, row in enumerate(rows)}


def without_gaps(rows):
    return [row.translate(str.maketrans("", "", "-.~")) for row in rows]


def fasta(rows):
    return "".join(f">{name}\n{row}\n" for name, row in rows.items())
