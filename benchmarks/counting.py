"""Times k-mer counting beside KMC, on simulated reads, and prints a Markdown table.

Every program counts canonical k-mers, keeps them all, and writes its own binary file. bioopt
and KMC get the same threads and memory, and KMC runs both on disk and in RAM. With 2 GB, diverse
reads make bioopt spill from about 7,000,000 on.
"""

import argparse
import gzip
import itertools
import math
import multiprocessing
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

READ_LENGTH = 100
TO_BASES = bytes(b"ACGT"[byte % 4] for byte in range(256))
TO_QUALITIES = bytes(b"FFFFFFFFFFFFF::,"[byte % 16] for byte in range(256))
COMPLEMENT = bytes.maketrans(b"ACGT", b"TGCA")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def diverse(rng: random.Random, reads: int) -> Callable[[], bytes]:
    """Shotgun reads of both strands, which cover a genome eight times."""
    genome = rng.randbytes(reads * READ_LENGTH // 8 + READ_LENGTH).translate(TO_BASES)

    def draw() -> bytes:
        start = rng.randrange(len(genome) - READ_LENGTH)
        read = genome[start : start + READ_LENGTH]
        return read if rng.random() < 0.5 else read.translate(COMPLEMENT)[::-1]

    return draw


def repetitive(rng: random.Random, _reads: int) -> Callable[[], bytes]:
    """Amplicons of 300 species, a few of them abundant."""
    species = [rng.randbytes(READ_LENGTH).translate(TO_BASES) for _ in range(300)]
    return lambda: species[int(len(species) * rng.random() ** 4)]


KINDS = {"diverse": diverse, "repetitive": repetitive}


def simulate(kind: str, reads: int, plain: Path, packed: Path) -> None:
    """Writes the same FASTQ twice. Two reads in five have a wrong base."""
    rng = random.Random(1)
    draw = KINDS[kind](rng, reads)
    with plain.open("wb") as out:
        for number in range(reads):
            read = bytearray(draw())
            if rng.random() < 0.4:
                place = rng.randrange(READ_LENGTH)
                read[place] = rng.choice(b"ACGT".replace(read[place : place + 1], b""))
            qualities = rng.randbytes(READ_LENGTH).translate(TO_QUALITIES)
            out.write(b"@read%d\n%s\n+\n%s\n" % (number, read, qualities))
    with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=4) as target:
        shutil.copyfileobj(source, target)


def measure(command: list[str], folder: Path) -> Cost:
    for earlier in folder.glob("out.*"):
        earlier.unlink()
    os.sync()
    start = time.perf_counter()
    with (folder / "log").open("w+") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{log.read()}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def commands(
    bioopt: Path, reads: Path, k: int, threads: int, gigabytes: int
) -> dict[str, list[str]]:
    """The command of each program that is installed."""
    ours = f"-k {k} --threads {threads} --memory {gigabytes}G"
    kmc = f"kmc -k{k} -t{threads} -m{gigabytes} -ci1 -cs4000000000"
    lines = {
        "bioopt": f"bioopt count {reads.name} {ours} -o out.kmers",
        "KMC on disk": f"{kmc} {reads.name} out .",
        "KMC in RAM": f"{kmc} -r {reads.name} out .",
    }
    found = {name: line.split() for name, line in lines.items()}
    found["bioopt"][0] = str(bioopt)
    return {name: command for name, command in found.items() if shutil.which(command[0])}


def compare(label: str, programs: dict[str, list[str]], folder: Path, repeats: int) -> None:
    costs = {
        name: min((measure(command, folder) for _ in range(repeats)), key=lambda cost: cost.wall)
        for name, command in programs.items()
    }
    cells = [f"{cost.wall:.1f} s, {cost.megabytes:,.0f} MB" for cost in costs.values()]
    ours = costs.pop("bioopt").wall
    lead = min((cost.wall for cost in costs.values()), default=math.nan) / ours
    print(f"| {label} | {' | '.join(cells)} | {lead:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bioopt", type=Path, help="path of the bioopt command")
    parser.add_argument("--reads", type=int, nargs="+", default=[2_000_000, 8_000_000])
    parser.add_argument("-k", type=int, default=30)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--memory", type=int, default=2, help="in GB; KMC needs at least 2")
    parser.add_argument("--repeats", type=int, default=2, help="report the fastest of this many")
    args = parser.parse_args()
    bioopt = args.bioopt.resolve(strict=True)

    names = list(commands(bioopt, Path(), args.k, args.threads, args.memory))
    print(f"Reads of {READ_LENGTH} bases, k = {args.k}, threads = {args.threads}\n")
    print(f"| Reads | {' | '.join(names)} | KMC / bioopt |\n|---|{'--:|' * (len(names) + 1)}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {"plain": folder / "reads.fastq", "gzip": folder / "reads.fastq.gz"}
        for count, kind in itertools.product(args.reads, KINDS):
            # A child's peak memory starts from its parent's, so this process must stay small.
            with multiprocessing.Pool(1) as pool:
                pool.apply(simulate, (kind, count, files["plain"], files["gzip"]))
            for form, reads in files.items():
                programs = commands(bioopt, reads, args.k, args.threads, args.memory)
                compare(f"{count / 1e6:g} million, {kind}, {form}", programs, folder, args.repeats)


if __name__ == "__main__":
    main()
