"""`assemble` beside MEGAHIT, SPAdes and Minia, each on one thread and with its defaults.

Usage: assembler.py BIOOPT_COMMAND [WORD...]

Words choose among the parts (real, simulated, scaling), the programs (bioopt, megahit, spades,
minia), and the read sets or scenarios by name. Where none of a kind is given, all are taken, but
SPAdes is slow enough to get the simulated reads only if it is named. The real reads are under
BIOOPT_DATA. Simulated reads come from tests/support/shotgun.py, which also finds the false joins.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from alignment import print_row
from counting import Cost, measure

import bioopt

REAL = Path(os.environ.get("BIOOPT_DATA", "../shared/data")).resolve() / "assembly/real"
SHOTGUN = Path(__file__).resolve().parent.parent / "tests/support/shotgun.py"
PARTS = ["real", "simulated", "scaling"]
OUTPUTS = {
    "bioopt": "contigs.fa",
    "megahit": "out/final.contigs.fa",
    "spades": "out/contigs.fasta",
    "minia": "out.contigs.fa",
}
SIZES = [(20_000, 100), (20_000, 1000), (20_000, 10_000), (100_000, 100), (1_000_000, 100)]


def shotgun(*words: object) -> str:
    command = [sys.executable, str(SHOTGUN), *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def simulate(scenario: str, folder: Path, *flags: object) -> list[str]:
    return shotgun("make", scenario, folder, *flags).split()


def is_in_step(reads: list[str]) -> bool:
    """The peers refuse mate files of unequal length, so they get those as single reads."""
    lines = [subprocess.check_output(["zgrep", "-c", "", path]) for path in reads]
    return len(reads) == 2 and lines[0] == lines[1]


@dataclass
class Bench:
    command: str
    programs: list[str]
    folder: Path

    def words(self, program: str, reads: list[str]) -> list[str]:
        paired = is_in_step(reads)
        mates = ["-1", reads[0], "-2", reads[-1]]
        singles = [word for i, path in enumerate(reads) for word in ("--s", str(i + 1), path)]
        uncorrected = ["--only-assembler"] * (".fa" in Path(reads[0]).suffixes)
        ours = [self.command, "assemble", "--quiet", "--threads", "1"]
        return {
            "bioopt": [*ours, "-o", OUTPUTS["bioopt"], *reads],
            "megahit": ["megahit", "-t1", "-oout", *(mates if paired else ["-r", ",".join(reads)])],
            "spades": ["spades.py", "-t1", "-oout", "--phred-offset", "33", *uncorrected]
            + (mates if paired else singles),
            "minia": ["minia", "-nb-cores", "1", "-out", "out", "-in", ",".join(reads)],
        }[program]

    def run(self, program: str, reads: list[str]) -> tuple[Path | None, Cost]:
        """The contigs' file, if there are any. GNU time sees the peak without this process's."""
        work = self.folder / "work"
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        timed = ["sh", "-c", 'env time -f %M -o peak "$@" || true', "sh"]
        cost = measure(timed + self.words(program, reads), work)
        peak = int((work / "peak").read_text().split()[-1]) / 1024
        output = work / OUTPUTS[program]
        finished = output.exists() and output.stat().st_size > 0
        return output if finished else None, replace(cost, megabytes=peak)


def print_head(*columns: str) -> None:
    print()
    print_row(*columns, "CPU seconds", "MB")
    print_row("---", "---", *["--:"] * len(columns))


def print_result(name: str, program: str, cells: Iterable[object], cost: Cost) -> None:
    print_row(name, program, *cells, f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}")


def real_cells(output: Path, reference: Path) -> list[object]:
    contigs = bioopt.Contigs.read(output)
    found = contigs.compare(reference)
    circles = sum(contig.circular for contig in contigs)
    shares = [f"{100 * share:.2f}" for share in (found.genome_fraction, found.identity)]
    return [len(contigs), circles, contigs.details["longest"], *shares, found.misjoins]


def compare_on_real(bench: Bench, names: list[str]) -> None:
    columns = ["Contigs", "Circles", "Longest", "Genome %", "Identity %", "Misjoins"]
    print_head("Reads", "Program", *columns)
    for name in names:
        reads = sorted(map(str, (REAL / name).glob("reads*")))
        for program in bench.programs:
            output, cost = bench.run(program, reads)
            cells = real_cells(output, REAL / name / "ref.fa") if output else ["-"] * len(columns)
            print_result(name, program, cells, cost)


def simulated_cells(output: Path, folder: Path) -> list[object]:
    verdict = json.loads(shotgun("check", folder, output))
    shares = [f"{100 * verdict[key]:.1f}" for key in ("fraction", "largest")]
    return [verdict["contigs"], len(verdict["false_joins"]), *shares]


def compare_on_simulated(bench: Bench, cases: dict[str, list[object]]) -> None:
    """A case is a scenario and its flags."""
    columns = ["Contigs", "False", "Genome %", "In one contig %"]
    print_head("Reads", "Program", *columns)
    for name, (scenario, *flags) in cases.items():
        reads = simulate(str(scenario), bench.folder, *flags)
        for program in bench.programs:
            output, cost = bench.run(program, reads)
            cells = simulated_cells(output, bench.folder) if output else ["-"] * len(columns)
            print_result(name, program, cells, cost)


def main() -> None:
    words = set(sys.argv[2:])
    sets, scenarios = sorted(path.name for path in REAL.glob("*")), shotgun("list").split()
    known = [*PARTS, *OUTPUTS, *sets, *scenarios]
    if unknown := words.difference(known):
        raise SystemExit(f"there is no {unknown.pop()}; there are: {' '.join(known)}")
    if words.issubset(OUTPUTS):
        words.update(PARTS)
    programs = [name for name in OUTPUTS if name in words] or list(OUTPUTS)
    quick = [name for name in programs if name != "spades" or name in words]

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(str(Path(sys.argv[1]).resolve()), programs, Path(scratch))
        if chosen := [name for name in sets if words & {name, "real"}]:
            compare_on_real(bench, chosen)
        elif "real" in words:
            print(f"Skipped: {REAL} has no reads. Set BIOOPT_DATA.")
        bench.programs = quick
        if chosen := [name for name in scenarios if words & {name, "simulated"}]:
            compare_on_simulated(bench, {name: [name] for name in chosen})
        if "scaling" in words:
            cases: dict[str, list[object]] = {
                f"{length:,} bases, {depth:,}-fold": ["plain", "--length", length, "--depth", depth]
                for length, depth in SIZES
            }
            compare_on_simulated(bench, cases)


if __name__ == "__main__":
    main()
