"""How often, and how soon, the default learner finds the best order of reads.

The target is the proven optimum in every run, within 1 s of CPU time and with no `target` set. The
paper's instances get 20 seeds each. Fresh ones, of up to 300 reads, get their optima from an
integer programme. Usage: assembly.py BIOOPT_COMMAND [FRESH_SEED] [OPTION=VALUE ...]
"""

import random
import statistics
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

from assembly_oracle import best_overlap
from assembly_runs import Instance, Library, Settings, paper_instances

PAPER_SEEDS = 20
FRESH_SEEDS = 5
READ_COUNTS = [30, 100, 200, 300]
MOST_SECONDS = 1.0


class Family(NamedTuple):
    name: str
    coverage: float
    shortest: int
    longest: int
    repeated: float = 0  # the share of the genome that is overwritten with copies
    duplicated: float = 0  # the share of the reads that are copies


FAMILIES = [
    Family("like the paper's", 4, 75, 75),
    Family("deep", 20, 50, 50),
    Family("gaps", 1.5, 75, 75),
    Family("short reads", 4, 8, 8),
    Family("short reads, gaps", 2, 12, 12),
    Family("repeats", 6, 40, 40, repeated=0.5),
    Family("duplicates", 5, 100, 100, duplicated=0.3),
    Family("mixed lengths", 5, 30, 90),
]


def make_genome(chance: random.Random, family: Family, length: int) -> str:
    bases = chance.choices("ACGT", k=length)
    size = min(3 * family.longest // 2, length // 3)
    for _ in range(round(family.repeated * length / size)):
        source, place = (chance.randrange(length - size) for _ in range(2))
        bases[place : place + size] = bases[source : source + size]
    return "".join(bases)


def make_instance(chance: random.Random, family: Family, count: int) -> Instance:
    sizes = [chance.randint(family.shortest, family.longest) for _ in range(count)]
    genome = make_genome(chance, family, round(sum(sizes) / family.coverage))
    reads: list[str] = []
    for size in sizes:
        start = chance.randint(0, len(genome) - size)
        copy = reads and chance.random() < family.duplicated
        reads.append(chance.choice(reads) if copy else genome[start : start + size])
    return Instance(f"{family.name}, {count} reads", reads, best_overlap(reads))


def fresh_groups(seed: int) -> Iterator[tuple[str, list[Instance], int]]:
    chance = random.Random(seed)
    for family in FAMILIES:
        yield family.name, [make_instance(chance, family, n) for n in READ_COUNTS], FRESH_SEEDS


def measure(
    library: Library, name: str, instances: list[Instance], seeds: int, settings: Settings
) -> bool:
    """Prints a row of the table, and says whether it meets the target."""
    optimal = followed = proven = 0
    seconds = []
    for instance in instances:
        start = time.process_time()
        env = library.environment(instance, {})
        setup = time.process_time() - start
        for seed in range(1, seeds + 1):
            report = library.learn(env, {"seed": seed, **settings})
            if report["bound"] < instance.optimum or report["overlap"] > instance.optimum:
                sys.exit(f"{instance.name}: bioopt and the oracle disagree")
            optimal += report["overlap"] == instance.optimum
            followed += report.get("policy", {}).get("overlap") == instance.optimum
            proven += report["proven_optimal"]
            seconds.append(setup + report["seconds"])
        library.destroy(env=env)
    counts = f"{len(seconds)} | {optimal} | {followed} | {proven}"
    print(
        f"| {name} | {counts} | {statistics.median(seconds):.4f} | {max(seconds):.3f} |", flush=True
    )
    return optimal == len(seconds) and max(seconds) <= MOST_SECONDS


def main() -> None:
    library = Library(sys.argv[1])
    settings = dict(word.split("=") for word in sys.argv[2:] if "=" in word)
    seed = next((int(word) for word in sys.argv[2:] if "=" not in word), 1)
    paper = paper_instances()
    print("| Instances | Runs | Optimal | Policy optimal | Proven | Median s | Slowest s |")
    print("|---|---|---|---|---|---|---|")
    met = not paper or measure(library, "the paper's 23", paper, PAPER_SEEDS, settings)
    for group in fresh_groups(seed):
        met &= measure(library, *group, settings)
    print(f"\nThe target is {'met' if met else 'MISSED'}.")


if __name__ == "__main__":
    main()
