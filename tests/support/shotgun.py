"""Simulated short reads of small genomes, and a check of contigs against the truth.

    python shotgun.py list
    python shotgun.py make SCENARIO FOLDER [--length 20000] [--depth X] [--seed 1]
    python shotgun.py check FOLDER CONTIGS.fa

`make` writes FOLDER/reads*.fq and FOLDER/truth.fa, and `check` prints a verdict as JSON.
In Python:

    files = simulate("long_repeat", folder, length=20000, depth=100, seed=1)
    verdict = judge(read_fasta(contigs_path), read_fasta(folder / "truth.fa"))

In truth.fa the major strain comes first, and a circle's header has circular=true.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Bases = NDArray[np.uint8]  # 0 to 3 for ACGT, and 4 for N
Places = NDArray[np.int64]
LETTERS = np.frombuffer(b"ACGTN", np.uint8)
ADAPTERS = ("AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC", "AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGT")  # TruSeq
BATCH = 50_000


def random_bases(chance: Generator, length: int) -> Bases:
    return chance.integers(4, size=length, dtype=np.uint8)


def turned(bases: Bases) -> Bases:
    return (3 - bases[..., ::-1]).astype(np.uint8)


def spelt(bases: Bases) -> str:
    return LETTERS[bases].tobytes().decode()


def some_places(chance: Generator, size: int, rate: float) -> Places:
    return chance.integers(size, size=chance.binomial(size, rate))


def mutated(chance: Generator, bases: Bases, substitutions: float, indels: float = 0) -> Bases:
    """A copy with changes at these rates a base. An indel has 1 to 6 bases."""
    flat = bases.flatten()
    places = some_places(chance, flat.size, substitutions)
    flat[places] = (flat[places] + chance.integers(1, 4, size=places.size)) % 4
    for place in np.sort(some_places(chance, flat.size, indels))[::-1]:
        size = int(chance.integers(1, 7))
        added, lost = (size, 0) if chance.random() < 0.5 else (0, size)
        flat = np.concatenate([flat[:place], random_bases(chance, added), flat[place + lost :]])
    return flat.reshape(-1, *bases.shape[1:])


@dataclass(frozen=True)
class Repeat:
    length: int
    copies: int = 2
    inverted: bool = False  # every other copy
    divergence: float = 0
    tandem: bool = False

    def pieces(self, chance: Generator) -> list[Bases]:
        unit = random_bases(chance, self.length)
        copies = [unit] + [mutated(chance, unit, self.divergence) for _ in range(self.copies - 1)]
        copies = [turned(c) if self.inverted and i % 2 else c for i, c in enumerate(copies)]
        return [np.concatenate(copies)] if self.tandem else copies


def random_genome(chance: Generator, length: int, repeats: tuple[Repeat, ...] = ()) -> Bases:
    """The repeats' copies lie in a random order, between equal stretches of unique sequence."""
    pieces = [piece for repeat in repeats for piece in repeat.pieces(chance)]
    unique = random_bases(chance, length - sum(map(len, pieces)))
    first, *others = np.array_split(unique, len(pieces) + 1)
    parts = [first]
    for piece, following in zip(chance.permutation(len(pieces)), others, strict=True):
        parts += [pieces[piece], following]
    return np.concatenate(parts)


@dataclass(frozen=True)
class Scenario:
    repeats: tuple[Repeat, ...] = ()
    circular: bool = False
    minors: tuple[float, ...] = ()  # other strains' shares of the depth
    divergence: float = 0.01  # their substitutions a base; indels are a tenth as many
    plasmids: tuple[float, ...] = ()  # copy numbers of unrelated circles, a quarter as long
    terminal_repeat: int = 0  # the genome ends with this many of its first bases
    shared_end: int = 0  # another molecule starts with this many of the genome's last bases
    tapered: bool = False  # fragments lie wholly within a linear genome, so its ends are thin
    depth: float = 100  # the greatest, if it is uneven
    least_depth: float | None = None
    amplicon: int = 0  # the length of tiled amplicons, or 0 for random fragments
    sheared: bool = False  # the amplicons are broken into random fragments
    fragment: int = 350
    read_length: int = 150
    errors: float = 0.003
    unknown: float = 0  # the share of N
    layout: str = "paired"  # or interleaved, single or out_of_step


SCENARIOS = {
    "plain": Scenario(),
    "single": Scenario(layout="single"),
    "interleaved": Scenario(layout="interleaved"),
    "out_of_step": Scenario(layout="out_of_step"),
    "short_reads": Scenario(read_length=50, fragment=200),
    "circle": Scenario(circular=True),
    "plasmids": Scenario(circular=True, plasmids=(0.5, 10), depth=60),
    "errors": Scenario(errors=0.02),
    "deep_errors": Scenario(errors=0.02, depth=10_000),
    "unknown": Scenario(unknown=0.01),
    "adapters": Scenario(fragment=130),
    "shallow": Scenario(depth=6),
    "deep": Scenario(depth=10_000),
    "uneven": Scenario(depth=10_000, least_depth=8),
    "amplicons": Scenario(amplicon=400, read_length=250, depth=3000, least_depth=20),
    "sheared_amplicons": Scenario(amplicon=1200, sheared=True, tapered=True),
    "short_repeat": Scenario((Repeat(100, 3),)),
    "paired_repeat": Scenario((Repeat(200, 3),)),  # only pairs span it
    "long_repeat": Scenario((Repeat(1000, 3),)),
    "crossed_repeats": Scenario((Repeat(600), Repeat(800), Repeat(500, 3, inverted=True))),
    "inverted_repeat": Scenario((Repeat(1000, inverted=True),)),
    "diverged_repeat": Scenario((Repeat(1000, 3, divergence=0.01),)),
    "barely_diverged_repeat": Scenario((Repeat(1500, 3, divergence=0.001),)),
    "short_tandem": Scenario((Repeat(25, 4, tandem=True),)),
    "long_tandem": Scenario((Repeat(170, 6, tandem=True),)),
    "plastid": Scenario((Repeat(2000, inverted=True),), circular=True),
    "repeat_errors": Scenario((Repeat(1000, 3),), errors=0.02),
    "uneven_repeat": Scenario((Repeat(800, 3),), depth=2000, least_depth=10),
    "terminal_repeat": Scenario(terminal_repeat=160),
    "tapered_terminal_repeat": Scenario(terminal_repeat=60, tapered=True),
    "single_terminal_repeat": Scenario(terminal_repeat=20, layout="single"),
    "long_terminal_repeat": Scenario(terminal_repeat=630),
    "shared_end": Scenario(shared_end=100),
    "strains": Scenario(minors=(0.2,), depth=50),
    "close_strains": Scenario(minors=(0.35,), divergence=0.003, depth=500),
    "far_strains": Scenario(minors=(0.2, 0.1), divergence=0.05, depth=500),
    "deep_strains": Scenario(minors=(0.25, 0.05, 0.01), errors=0.01, depth=10_000),
}


def random_fragments(
    chance: Generator, plan: Scenario, length: int, depth: float
) -> tuple[Places, Places]:
    """Starts and sizes. Fragments that overhang a linear genome are cut short at its ends."""
    count = int(depth * length / (2 * plan.read_length))
    sizes = np.maximum(chance.normal(plan.fragment, plan.fragment / 7, count), 30).astype(np.int64)
    starts = chance.integers(0 if plan.circular else 50 - plan.fragment, length, size=count)
    if plan.circular:
        return starts, sizes
    if plan.tapered:
        within = (starts >= 0) & (starts + sizes <= length)
        return starts[within], sizes[within]
    starts, ends = np.maximum(starts, 0), np.minimum(starts + sizes, length)
    kept = ends - starts >= min(plan.read_length, plan.fragment / 2)
    return starts[kept], (ends - starts)[kept]


def amplicon_fragments(
    chance: Generator, plan: Scenario, length: int, depth: float
) -> tuple[Places, Places]:
    """Neighbours share at least a quarter of their length, or 100 bases if that is less."""
    last = length - plan.amplicon
    step = max(0.75 * plan.amplicon, plan.amplicon - 100)
    tiles = np.linspace(0, last, 1 + int(np.ceil(last / step))).astype(np.int64)
    if plan.sheared:
        pieces = [random_fragments(chance, plan, plan.amplicon, depth) for _ in tiles]
        moved = [tile + starts for tile, (starts, _) in zip(tiles, pieces, strict=True)]
        return np.concatenate(moved), np.concatenate([sizes for _, sizes in pieces])
    starts = chance.choice(tiles, size=int(depth * len(tiles)))
    return starts, np.full_like(starts, plan.amplicon)


def fragments(chance: Generator, plan: Scenario, length: int, share: float) -> Places:
    """Rows of a start and a size. Uneven depth swings between its extremes on a log scale."""
    draw = amplicon_fragments if plan.amplicon else random_fragments
    starts, sizes = draw(chance, plan, length, plan.depth * share)
    if plan.least_depth is None:
        return np.column_stack([starts, sizes])
    knots = np.arange(0, length + 1000, plan.amplicon or 1000)
    levels = np.interp(starts, knots, chance.permutation(np.linspace(0, 1, len(knots))))
    kept = chance.random(len(starts)) < (plan.least_depth / plan.depth) ** levels
    return np.column_stack([starts[kept], sizes[kept]])


def read_ends(chance: Generator, plan: Scenario, genome: Bases, spans: Places) -> Bases:
    """Both reads of each fragment, which comes from either strand."""
    starts, sizes = spans.T
    width = plan.read_length
    windows = np.lib.stride_tricks.sliding_window_view(np.append(genome, genome[:width]), width)
    pairs = np.stack([windows[starts], turned(windows[(starts + sizes - width) % len(genome)])], 1)
    swapped = chance.random(len(pairs)) < 0.5
    pairs[swapped] = pairs[swapped, ::-1]
    tails = np.array([["ACGT".index(b) for b in a.ljust(width, "A")[:width]] for a in ADAPTERS])
    for size in np.unique(sizes[sizes < width]):
        pairs[sizes == size, :, size:] = tails[:, : width - size]
    pairs = mutated(chance, pairs, plan.errors)
    pairs.flat[some_places(chance, pairs.size, plan.unknown)] = 4
    return pairs


def fastq_rows(reads: Bases, numbers: Places, mate: str) -> Bases:
    """A row of bytes for each record. Qualities say nothing of where the errors are."""
    width = reads.shape[1]
    head = f"@r{'0' * 9}{mate}\n"
    record = np.frombuffer(f"{head}{'N' * width}\n+\n{'F' * width}\n".encode(), np.uint8)
    rows = np.tile(record, (len(reads), 1))
    rows[:, 2:11] = numbers[:, None] // 10 ** np.arange(8, -1, -1) % 10 + ord("0")
    rows[:, len(head) : len(head) + width] = LETTERS[reads]
    return rows


def laid_out(chance: Generator, layout: str, pairs: Bases, numbers: Places) -> list[Bases]:
    """What each file gets."""
    if layout == "single":
        return [np.vstack([fastq_rows(pairs[:, m], 2 * numbers + m, "") for m in (0, 1)])]
    mates = [fastq_rows(pairs[:, m], numbers, f"/{m + 1}") for m in (0, 1)]
    if layout == "out_of_step":
        return [rows[chance.random(len(rows)) > 0.05] for rows in mates]
    return [np.hstack(mates)] if layout == "interleaved" else mates


def write_reads(chance: Generator, plan: Scenario, pairs: Bases, folder: Path) -> list[Path]:
    two = plan.layout in ("paired", "out_of_step")
    paths = [folder / name for name in (["reads_1.fq", "reads_2.fq"] if two else ["reads.fq"])]
    order = chance.permutation(len(pairs))
    for first in range(0, len(order), BATCH):
        numbers = order[first : first + BATCH]
        parts = laid_out(chance, plan.layout, pairs[numbers], numbers)
        for path, rows in zip(paths, parts, strict=True):
            with path.open("ab" if first else "wb") as file:
                file.write(rows.tobytes())
    return paths


def simulate(
    scenario: str | Scenario,
    folder: Path,
    length: int = 20_000,
    depth: float | None = None,
    seed: int = 1,
) -> list[Path]:
    """Writes truth.fa and the reads, whose paths it returns."""
    plan = SCENARIOS[scenario] if isinstance(scenario, str) else scenario
    plan = replace(plan, depth=depth or plan.depth)
    chance = np.random.default_rng(seed)
    major = random_genome(chance, length, plan.repeats)
    major[length - plan.terminal_repeat :] = major[: plan.terminal_repeat]
    sources = {"major": (major, 1 - sum(plan.minors))}
    if plan.shared_end:
        sources["other"] = (
            np.append(major[-plan.shared_end :], random_bases(chance, length // 2)),
            0.5,
        )
    for i, share in enumerate(plan.minors):
        sources[f"minor{i}"] = mutated(chance, major, plan.divergence, plan.divergence / 10), share
    for i, share in enumerate(plan.plasmids):
        sources[f"plasmid{i}"] = random_bases(chance, length // 4), share
    folder.mkdir(parents=True, exist_ok=True)
    shape = " circular=true" if plan.circular else ""
    records = (f">{name}{shape}\n{spelt(genome)}\n" for name, (genome, _) in sources.items())
    (folder / "truth.fa").write_text("".join(records))
    pairs = [
        read_ends(chance, plan, genome, fragments(chance, plan, len(genome), share))
        for genome, share in sources.values()
    ]
    return write_reads(chance, plan, np.concatenate(pairs), folder)


# The check follows a contig's words along one strand of one genome. The contig is right if some
# such track explains all of it.

WORD = 13
DRIFT = 12  # the longest indel that a track steps over
SLACK = 60  # the most bases in a row that it may leave unexplained
END_SLACK = 30


def read_fasta(path: Path) -> dict[str, str]:
    records = (record.partition("\n") for record in ("\n" + path.read_text()).split("\n>")[1:])
    return {header: "".join(body.split()).upper() for header, _, body in records}


def is_circle(header: str) -> bool:
    return "circular=true" in header


@dataclass
class Track:
    reach: int  # how many of the contig's bases come before it fails
    strand: "Strand"
    matched: list[int]  # places on the forward strand


class Strand:
    def __init__(self, header: str, bases: str, reverse: bool) -> None:
        self.header, self.reverse, self.length = header, reverse, len(bases)
        self.circular = is_circle(header)
        bases = bases.translate(str.maketrans("ACGT", "TGCA"))[::-1] if reverse else bases
        self.text = bases + bases[: WORD - 1] * self.circular
        self.places = defaultdict(list)
        for place in range(len(self.text) - WORD + 1):
            self.places[self.text[place : place + WORD]].append(place)

    def holds(self, word: str, place: int) -> bool:
        place = place % self.length if self.circular else place
        return place >= 0 and self.text.startswith(word, place)

    def follow(self, contig: str, start: int, shift: int) -> Track:
        steps = sorted(range(-DRIFT, DRIFT + 1), key=abs)
        reach, matched = start, list[int]()
        for at in range(start, len(contig) - WORD + 1):
            word = contig[at : at + WORD]
            step = next((s for s in steps if self.holds(word, at + shift + s)), None)
            if step is not None:
                shift += step
                matched += range(max(reach, at) + shift, at + WORD + shift)
                reach = at + WORD
            elif at - reach > SLACK:
                break
        places = [(-1 - place if self.reverse else place) % self.length for place in matched]
        return Track(reach, self, places)

    def tracks(self, contig: str) -> list[Track]:
        shifts: dict[int, int] = {}
        for at in range(END_SLACK):
            for place in self.places.get(contig[at : at + WORD], []):
                shifts.setdefault(place - at, at)
        return [self.follow(contig, at, shift) for shift, at in shifts.items()]


@dataclass
class Verdict:
    contigs: int
    circles: int
    false_joins: list[str]  # also foreign sequence, and false repeats at a circle's ends
    fraction: float  # of the first genome, that contigs match
    largest: float  # the same for the best one contig
    wrong_bases: int  # in that contig


def fault_of(header: str, contig: str, strands: list[Strand]) -> str | None:
    """A circle must still be right when it is read on past its end."""
    lap = contig + contig[: 3 * SLACK] * is_circle(header)
    tracks = [track for strand in strands for track in strand.tracks(lap)]
    best = max(tracks, key=lambda track: (track.reach, len(track.matched)), default=None)
    if best is None or best.reach < len(lap) - END_SLACK:
        return f"{header}: leaves the genome after base {best.reach if best else 0}"
    if best.strand.circular and len(contig) > best.strand.length + DRIFT:
        return f"{header}: repeats {len(contig) - best.strand.length} bases of a circle"
    return None


def judge(contigs: dict[str, str], truth: dict[str, str]) -> Verdict:
    strands = [Strand(*record, reverse) for record in truth.items() for reverse in (False, True)]
    faults = [fault for record in contigs.items() if (fault := fault_of(*record, strands))]
    covered: set[int] = set()
    largest = wrong = 0
    for contig in contigs.values():
        tracks = [track for strand in strands[:2] for track in strand.tracks(contig)]
        for track in (track for track in tracks if track.reach >= len(contig) - END_SLACK):
            covered.update(track.matched)
            if len(set(track.matched)) > largest:
                largest, wrong = len(set(track.matched)), len(contig) - len(track.matched)
    size, circles = strands[0].length, sum(map(is_circle, contigs))
    return Verdict(len(contigs), circles, faults, len(covered) / size, largest / size, wrong)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=["list", "make", "check"])
    parser.add_argument("operands", nargs="*")
    parser.add_argument("--length", type=int, default=20_000)
    parser.add_argument("--depth", type=float)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    actions: dict[str, Callable[..., object]] = {
        "list": lambda: " ".join(SCENARIOS),
        "make": lambda name, folder: " ".join(
            map(str, simulate(name, Path(folder), given.length, given.depth, given.seed))
        ),
        "check": lambda folder, contigs: json.dumps(
            vars(judge(read_fasta(Path(contigs)), read_fasta(Path(folder) / "truth.fa")))
        ),
    }
    print(actions[given.action](*given.operands))


if __name__ == "__main__":
    main()
