"""Every feature through the command, Python and R, on a small and a large simulated input.

A time is that of a whole process, from its start to its last file, on one thread unless stated. The
command only parses its flags, so it stands for C. R's package is installed in a scratch folder,
linked to the archive of the command's own build.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import families
from counting import measure

R_PACKAGE = Path(__file__).resolve().parent.parent / "bindings" / "r"
CHAIN = "HPHPPHHPHPPHPHHPPHPH"
SAMPLES = 200
BRIEF_SECONDS = 0.5  # a briefer run is repeated, and the fastest counts


def run(line: str) -> None:
    subprocess.run(line.split(), check=True, stdout=subprocess.DEVNULL)


def write_fasta(sequences: list[str]) -> None:
    Path("in.fa").write_text("".join(f">s{i}\n{text}\n" for i, text in enumerate(sequences)))


def no_input(_size: int) -> None:
    pass


def sample(reads: int) -> None:
    run(f"simulate_reads . 1 {reads} {max(reads // 50, 20)}")


def cohort(reads: int) -> None:
    run(f"simulate_reads . 20 {reads // 20} {max(reads // 1000, 20)}")


def counts(reads: int) -> None:
    cohort(reads)
    run("bioopt matrix samples.tsv -q -o in.kmx")


def signature(reads: int) -> None:
    cohort(reads)
    run("bioopt gecko samples.tsv -q -o result")


def table(features: int) -> None:
    draw = random.Random(1)
    cells = [f"{draw.gauss(0, 1):.3f}" for _ in range(10_000)]
    with Path("in.tsv").open("w") as file:
        print("gene", *(f"s{i}" for i in range(SAMPLES)), sep="\t", file=file)
        for row in range(features):
            values = draw.choices(cells, k=SAMPLES)
            if row < 10:
                values[::2] = [f"{float(value) + 1:.3f}" for value in values[::2]]
            file.write("\t".join([f"g{row}", *values]) + "\n")
    labels = "".join(f"s{i}\tc{i % 2}\n" for i in range(SAMPLES))
    Path("labels.tsv").write_text("sample\tclass\n" + labels)


def chains(count: int, length: int = 16) -> None:
    draw = random.Random(1)
    write_fasta(["".join(draw.choices("HP", k=length)) for _ in range(count)])


def shotgun(reads: int) -> None:
    """Error-free reads of 100 bases, which cover their genome 50 times."""
    draw = random.Random(1)
    genome = "".join(draw.choices("ACGT", k=2 * reads + 100))
    write_fasta([genome[at : at + 100] for at in draw.choices(range(2 * reads), k=reads)])


def family(sequences: int) -> None:
    families.write_fasta(Path("in.fa"), families.simulate(sequences, 300, 0.15, 1), gaps=True)


def copies(sequences: int) -> None:
    family(100)
    write_fasta(Path("in.fa").read_text().split()[1::2] * (sequences // 100))


def puzzles(count: int) -> None:
    family(100)
    run(f"bioopt carve in.fa --count {count} -q -o in.jsonl")


def solutions(count: int) -> None:
    puzzles(count)
    run("bioopt puzzle in.jsonl -q -o solved.jsonl")


class Feature(NamedTuple):
    """`prepare` writes the input of a size, which is N in the code. Empty code has no time."""

    name: str
    unit: str
    sizes: tuple[int, ...]
    prepare: Callable[[int], None]
    command: str
    python: str
    r: str


# fmt: off
FEATURES = [
    Feature("start-up", "", (0,), no_input, "--version", "pass", "invisible()"),
    Feature("count", "reads", (1000, 1_000_000), sample,
            "count s0.fastq -o out.kmers",
            "count(reads='s0.fastq').save('out.kmers')",
            "write_counts(count_kmers(reads='s0.fastq'), 'out.kmers')"),
    Feature("matrix", "reads", (2000, 1_000_000), cohort,
            "matrix samples.tsv -o out.kmx",
            "count('samples.tsv').save('out.kmx')",
            "write_counts(count_kmers('samples.tsv'), 'out.kmx')"),
    Feature("dump", "reads", (2000, 200_000), counts,
            "dump in.kmx -o out.tsv",
            "m = Matrix.read('in.kmx'); m.features, m.__array__()",
            "m <- as.matrix(read_counts('in.kmx'))"),
    Feature("table", "features", (100, 100_000), table,
            "dump in.tsv --json", "Matrix.read('in.tsv')", "m <- read_counts('in.tsv')"),
    Feature("gecko-reads", "reads", (20_000, 500_000), cohort,
            "gecko samples.tsv -o out --force",
            "gecko('samples.tsv').save('out', replace=True)",
            "save_result(gecko('samples.tsv', seed=1), 'out', replace=TRUE)"),
    Feature("gecko-table", "features", (100, 100_000), table,
            "gecko --matrix in.tsv --labels labels.tsv",
            "gecko('in.tsv', 'labels.tsv')",
            "gecko('in.tsv', 'labels.tsv', seed=1)"),
    Feature("predict", "reads", (20_000, 1_000_000), signature,
            "predict result samples.tsv",
            "Model.read('result/model.json').predict('samples.tsv')",
            "predict(read_model('result/model.json'), 'samples.tsv')"),
    Feature("report", "reads", (20_000,), signature,
            "", "import bioopt.report; bioopt.report.main(['result'])", ""),
    Feature("learn", "episodes", (100, 500_000), no_input,
            f"learn hp {CHAIN} --learner qlearning --episodes N",
            f"learn(HP('{CHAIN}'), learner='qlearning', episodes=N)",
            f"learn(hp_env('{CHAIN}'), learner='qlearning', episodes=N, seed=1)"),
    Feature("batch", "steps of 1,024", (10, 5000), no_input, "",
            f"b = Batch(HP('{CHAIN}'), 1024)\nfor _ in range(N): b.step(b.sample()), b.observe()",
            f"b <- batch(hp_env('{CHAIN}'), 1024)\n"
            "for (i in 1:N) { batch_step(b, batch_sample(b)); batch_observe(b) }"),
    Feature("episode", "episodes", (10, 1000), no_input, "",
            f"env = HP('{CHAIN}')\nfor _ in range(N):\n e = Episode(env)\n"
            " while not e.done: e.step(e.legal_actions[0])",
            f"env <- hp_env('{CHAIN}')\n"
            "for (i in 1:N) { e <- episode(env); while (!e$done) e <- act(e, e$legal[1]) }"),
    Feature("fold", "residues", (20, 200), lambda length: chains(1, length),
            "fold in.fa", "fold_many('in.fa')", "fold_many('in.fa', seed=1)"),
    Feature("fold-many", "chains", (10, 5000), chains,
            "fold in.fa --moves out.tsv",
            "fold_many('in.fa').save('out.tsv', 'moves')",
            "write_folds(fold_many('in.fa', seed=1), 'out.tsv', 'moves')"),
    Feature("order", "reads", (50, 50_000), shotgun,
            "order in.fa", "order('in.fa')", "order_reads('in.fa', seed=1)"),
    Feature("assemble", "reads", (1000, 200_000), shotgun,
            "assemble in.fa -o out.fa",
            "assemble('in.fa').save('out.fa')",
            "write_contigs(assemble('in.fa'), 'out.fa')"),
    Feature("carve", "puzzles", (10, 20_000), lambda _: family(100),
            "carve in.fa --count N -o out.jsonl",
            "carve('in.fa', count=N).save('out.jsonl')",
            "write_puzzles(carve_puzzles('in.fa', count=N, seed=1), 'out.jsonl')"),
    Feature("puzzle", "puzzles", (10, 20_000), puzzles,
            "puzzle in.jsonl -o out.jsonl",
            "play('in.jsonl').save('out.jsonl')",
            "write_puzzles(play_puzzles('in.jsonl'), 'out.jsonl')"),
    Feature("records", "puzzles", (10, 20_000), solutions, "",
            "list(Puzzles.read('solved.jsonl'))", "as.data.frame(read_puzzles('solved.jsonl'))"),
    Feature("filter", "puzzles", (10, 20_000), solutions,
            "filter solved.jsonl -o out.jsonl",
            "Puzzles.read('solved.jsonl').filter().save('out.jsonl')",
            "write_puzzles(filter_solutions('solved.jsonl'), 'out.jsonl')"),
    Feature("compare", "puzzles", (10, 2000), solutions,
            "compare solved.jsonl", "compare('solved.jsonl')", "compare_players('solved.jsonl')"),
    Feature("imitate", "puzzles", (20, 2000), solutions,
            "imitate solved.jsonl --epochs 1 -o out.safetensors",
            "imitate('solved.jsonl', epochs=1).model.save('out.safetensors')",
            "write_clone(imitate('solved.jsonl', epochs=1), 'out.safetensors')"),
    Feature("align", "sequences", (10, 1000), family,
            "align in.fa -o out.fa",
            "align('in.fa').save('out.fa')",
            "write_alignment(align('in.fa', seed=1), 'out.fa')"),
    Feature("refine", "sequences", (10, 1000), family,
            "refine in.fa -o out.fa",
            "refine('in.fa').save('out.fa')",
            "write_alignment(refine('in.fa', seed=1), 'out.fa')"),
    Feature("convert", "sequences", (100, 50_000), copies, "",
            "Alignment.read('in.fa').save('out.sto'); Alignment.read('out.sto').rows",
            "write_alignment(read_alignment('in.fa'), 'out.sto'); a <- read_alignment('out.sto')"),
]
# fmt: on
ONE_THREAD_ONLY = {"--version", "dump", "carve", "filter"}


def processes(feature: Feature, size: int) -> list[list[str] | None]:
    """The words of each column's process."""
    command = ["bioopt", *(str(size) if word == "N" else word for word in feature.command.split())]
    threaded = bool(feature.command) and command[1] not in ONE_THREAD_ONLY
    one, two = ([*command, "--threads", count] for count in "12")
    python = [sys.executable, "-c", f"from bioopt import *\nN = {size}\n{feature.python}"]
    r = ["Rscript", "-e", f"library(bioopt); N <- {size}; invisible({{{feature.r}}})"]
    first = one if threaded else command if feature.command else None
    return [first, two if threaded else None, python, r if feature.r else None]


def seconds(words: list[str], clock: str) -> float:
    times = [getattr(measure(words, Path()), clock)]
    if times[0] < BRIEF_SECONDS:
        times.append(getattr(measure(words, Path()), clock))
    return float(min(times))


def print_row(feature: Feature, size: int, clock: str) -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        feature.prepare(size)
        cells = [
            f"{seconds(words, clock):.3f}" if words else "" for words in processes(feature, size)
        ]
    amount = f"{size:,} {feature.unit}" if size else ""
    print(f"| {feature.name} | {amount} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    names = [feature.name for feature in FEATURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bioopt", type=Path, help="path of the bioopt command, in a build folder")
    parser.add_argument("features", nargs="*", help=f"by default, all of {', '.join(names)}")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    args = parser.parse_args()
    if unknown := set(args.features) - set(names):
        parser.error(f"there is no feature {unknown.pop()}")
    build = args.bioopt.resolve(strict=True).parent.parent

    with tempfile.TemporaryDirectory() as library:
        os.environ["PATH"] = f"{build / 'bin'}:{build / 'benchmarks'}:{os.environ['PATH']}"
        os.environ |= {"R_LIBS": library, "BIOOPT_ARCHIVE": str(build / "lib" / "libbioopt.a")}
        measure(["R", "CMD", "INSTALL", str(R_PACKAGE)], Path(library))
        print("| Feature | Input | Command | On two threads | Python | R |")
        print("|---|---|--:|--:|--:|--:|")
        for feature in FEATURES:
            if feature.name in (args.features or names):
                for size in feature.sizes:
                    print_row(feature, size, args.clock)


if __name__ == "__main__":
    main()
