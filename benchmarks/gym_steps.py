"""Steps a second through Gymnasium, on one core: medians of seven turns."""

import statistics
import time
from typing import Any

import gymnasium
import numpy as np

import bioopt
import bioopt.gym

CHAIN = "HPHPPHHPHPPHPHHPPHPH"
SLOTS = 1024
ROUNDS = 7


def vector_rate() -> float:
    """Random legal actions, with observations and masks. Steps that only reset do not count."""
    envs: Any = gymnasium.make_vec("bioopt/HP-v0", SLOTS, sequence=CHAIN)
    envs.reset(seed=0)
    steps = 0
    start = time.perf_counter()
    for _ in range(2000):
        steps += SLOTS - int(np.count_nonzero(envs.step(envs.batch.sample())[2]))
    return steps / (time.perf_counter() - start)


def single_rate() -> float:
    """Through gymnasium.make()'s wrappers, resets included. The actions are drawn beforehand."""
    env = gymnasium.make("bioopt/HP-v0", sequence=CHAIN)
    batch = bioopt.Batch(bioopt.HP(CHAIN), 500, autoreset=False)
    for _ in CHAIN:
        batch.step(batch.sample())
    episodes = 10 * [batch.episode(i).actions for i in range(batch.size)]
    start = time.perf_counter()
    for actions in episodes:
        env.reset()
        for action in actions:
            env.step(action)
    return sum(map(len, episodes)) / (time.perf_counter() - start)


def main() -> None:
    print("| Environment | Million steps a second |\n|---|--:|")
    for name, rate in [(f"A vector of {SLOTS:,}", vector_rate), ("A single one", single_rate)]:
        print(f"| {name} | {statistics.median(rate() for _ in range(ROUNDS)) / 1e6:.2f} |")


if __name__ == "__main__":
    main()
