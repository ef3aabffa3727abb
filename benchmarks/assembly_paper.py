"""Tables 2 and 3 of Padovani et al.: eight approaches, 23 instances, 20 runs of each.

The paper gave its approaches hours of its own machine, so the budgets here are ours. A run is
judged by its best episode. Usage: assembly_paper.py BIOOPT_COMMAND
"""

import sys
from typing import NamedTuple

from assembly_runs import Instance, Library, Settings, paper_instances

RUNS = 20


class Approach(NamedTuple):
    learner: str
    reward: str


APPROACHES = {
    "seminal": Approach("qlearning", "seminal"),
    "1.1": Approach("qlearning", "1.1"),
    "1.2": Approach("qlearning", "1.2"),
    "1.3": Approach("qlearning", "1.3"),
    "1.4": Approach("qlearning", "1.4"),
    "2": Approach("pruning", "1.4"),
    "3.1": Approach("hybrid", "1.4"),
    "3.2": Approach("ga", "1.4"),
}


class Table(NamedTuple):
    title: str
    work: int
    published: dict[str, tuple[float, float]]  # DM and RM, in percent


TABLES = [
    Table(
        "Table 2 (experiment A)",
        3_000_000,
        {
            "seminal": (16.96, 21.30),
            "1.1": (9.57, 13.70),
            "1.2": (18.48, 21.30),
            "1.3": (20.00, 24.35),
            "1.4": (20.43, 24.78),
            "2": (20.65, 25.00),
            "3.1": (73.91, 80.87),
        },
    ),
    Table(
        "Table 3 (experiment B)",
        1_000_000,
        {"1.4": (13.91, 17.61), "2": (12.39, 16.30), "3.1": (14.78, 14.78), "3.2": (87.83, 95.65)},
    ),
]


def settings_for(learner: str, reads: int, work: int) -> Settings:
    """Budgets of roughly equal time, as in the paper.

    An episode of Q-learning weighs every unused read at each step, and one of evolution does not.
    """
    common = {"preset": "paper", "learner": learner}
    if learner in ("ga", "hybrid"):
        return {**common, "episodes": work // (2 * reads)}
    episodes = work // reads**2
    exploration = {"epsilon": 1, "schedule": "linear", "decay_episodes": episodes}
    return {**common, **exploration, "episodes": episodes}


def success(
    library: Library, instances: list[Instance], approach: Approach, work: int
) -> tuple[float, float, float]:
    """DM and RM in percent, and CPU seconds in all."""
    reports = []
    for instance in instances:
        env = library.environment(instance, {"preset": "paper", "reward": approach.reward})
        settings = settings_for(approach.learner, len(instance.reads), work)
        reports += [library.learn(env, {**settings, "seed": run + 1}) for run in range(RUNS)]
        library.destroy(env=env)
    dm, rm, seconds = (sum(report[key] for report in reports) for key in ("dm", "rm", "seconds"))
    return 100 * dm / len(reports), 100 * rm / len(reports), seconds


def main() -> None:
    library = Library(sys.argv[1])
    instances = paper_instances()
    for table in TABLES if instances else []:
        print(f"\n{table.title}\n")
        print(
            "| Approach | DM % | Published | RM % | Published | CPU s |\n|---|---|---|---|---|---|"
        )
        for name, (their_dm, their_rm) in table.published.items():
            dm, rm, seconds = success(library, instances, APPROACHES[name], table.work)
            figures = " | ".join(f"{figure:.2f}" for figure in (dm, their_dm, rm, their_rm))
            print(f"| {name} | {figures} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
