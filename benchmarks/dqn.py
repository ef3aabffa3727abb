"""The learner dqn on HP chains: its speed beside Stable-Baselines3, how soon it reaches best-known
energies, and how it folds chains that it never saw. Everything runs on one thread.
"""

import argparse
import math
import os
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when it loads

import bioopt
import bioopt.gym

CHAINS = ["2D20", "2D24", "2D25", "2D36"]
SEEDS = range(1, 6)
EPISODES = 500_000
SPEED_GOAL = 15
UNSEEN = 1000


def print_table(header: list[str], rows: list[list[object]]) -> None:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    for row in lines:
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def rate(work: Callable[[], int]) -> float:
    """Steps in a CPU second."""
    start = time.process_time()
    return work() / (time.process_time() - start)


def peer_rate(settings: dict[str, Any], steps: int) -> float:
    """It sees the same inputs. It has no masks, so an illegal action ends its episode."""
    import torch
    from stable_baselines3 import DQN

    torch.set_num_threads(1)
    model = DQN(
        "MlpPolicy",
        bioopt.gym.GymEnv("hp", instance="2D36", observation="surroundings"),
        policy_kwargs={"net_arch": [settings["hidden"]] * settings["layers"]},
        batch_size=settings["batch"],
        train_freq=settings["update_every"],
        buffer_size=settings["replay"],
        target_update_interval=settings["target_every"] * settings["update_every"],
        exploration_initial_eps=settings["epsilon"],
        exploration_final_eps=settings["epsilon"],
        device="cpu",
        seed=1,
    )
    model.learn(500)  # PyTorch's first update is slow
    torch.set_flush_denormal(True)  # which makes it faster
    measured = rate(lambda: model.learn(steps, reset_num_timesteps=False) and steps)
    torch.set_flush_denormal(False)
    return measured


def compare_speed(options: dict[str, Any]) -> list[object]:
    """The medians of three rounds, in which the two take turns."""
    env = bioopt.HP.standard("2D36")
    settings = bioopt.learn(env, learner="dqn", episodes=1, **options).details["options"]
    steps = 300 * settings["update_every"] + 1000
    ours, theirs = [], []
    for _ in range(3):
        ours.append(
            rate(lambda: bioopt.learn(env, learner="dqn", steps=25 * steps, **options).steps)
        )
        theirs.append(peer_rate(settings, steps))
    own, peer = statistics.median(ours), statistics.median(theirs)
    return [settings["update_every"], f"{own:,.0f}", f"{peer:,.0f}", f"{own / peer:.1f}"]


def speed() -> None:
    rows = [compare_speed(options) for options in [{}, {"update_every": 4}, {"update_every": 1}]]
    print_table(["`update_every`", "`dqn`", "Stable-Baselines3", "Ratio"], rows)
    print(f"The goal is a ratio of {SPEED_GOAL}.\n")


def episodes_needed(name: str, episodes: int, **options: Any) -> str:
    """The seeds that met the target, and the median, in which a miss counts as for ever."""
    env = bioopt.HP.standard(name)
    lessons = [
        bioopt.learn(env, episodes=episodes, target=env.best_known, seed=seed, **options)
        for seed in SEEDS
    ]
    needed = [one.episodes if one.stop_reason == "target" else math.inf for one in lessons]
    median = statistics.median(needed)
    typical = f"{median:,}" if math.isfinite(median) else f"over {episodes:,}"
    return f"{sum(map(math.isfinite, needed))} of {len(needed)}, {typical}"


def search() -> None:
    """A network that is never updated shows what the hints and the way of exploring give alone."""
    rows: list[list[object]] = [
        [
            name,
            episodes_needed(name, EPISODES, learner="dqn"),
            episodes_needed(name, EPISODES, learner="dqn", hint_weight=0),
            episodes_needed(name, EPISODES // 10, learner="dqn", update_every=10**15),
            episodes_needed(name, EPISODES, learner="random"),
        ]
        for name in CHAINS
    ]
    print_table(["Chain", "`dqn`", "`hint_weight=0`", "Never updated", "`random`"], rows)


def mean_energy(length: int, play: Callable[[bioopt.Env], bioopt.Episode]) -> str:
    """A trapped chain counts as 0. Training draws 64-bit seeds, so it has not met these."""
    generator = bioopt.HP.generator(length)
    folds = [play(generator.draw(seed)) for seed in range(UNSEEN)]
    mean = statistics.mean(fold.objective if fold.complete else 0 for fold in folds)
    return f"{mean:.2f} ({sum(not fold.complete for fold in folds)})"


def unseen() -> None:
    def trained(**options: Any) -> Callable[[bioopt.Env], bioopt.Episode]:
        return (
            bioopt.LearnRun(bioopt.HP.generator(30), learner="dqn", **options)
            .finish()
            .policy()
            .play
        )

    players: dict[str, Callable[[bioopt.Env], bioopt.Episode]] = {
        "`greedy`": lambda env: bioopt.learn(env, learner="greedy", episodes=1).best,
        "`dqn`, untrained": trained(episodes=1),
        "`dqn`": trained(),
        "`dqn`, `hint_weight=0`": trained(hint_weight=0),
    }
    lengths = [20, 30, 50]
    rows: list[list[object]] = [
        [name, *(mean_energy(length, play) for length in lengths)] for name, play in players.items()
    ]
    print_table(["Player", *(f"{length} residues" for length in lengths)], rows)


def main() -> None:
    parts = {"speed": speed, "search": search, "unseen": unseen}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the path of bioopt; unused, as the package is measured")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
