"""Behaviour cloning: the share of the optimum on unseen alignments, and whom a clone resembles.

Networks train on machine-made solutions of puzzles from five of the reference alignments under
BIOOPT_DATA, and play puzzles from the other three. Everything runs on one thread.
Usage: cloning.py BIOOPT_COMMAND [scores|paper|likeness] [SECONDS]
SECONDS limits each training of `paper` and `likeness`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from counting import measure

REFERENCES = Path(os.environ.get("BIOOPT_DATA", "../shared/data")) / "msa/reference"
TRAINING = [
    "crw-ssu-archaea",
    "crw-ssu-bacteria",
    "crw-ssu-chloroplast",
    "crw-ssu-eukarya",
    "rfam-RF00001-5S",
]
UNSEEN = ["crw-ssu-metamito", "rfam-RF00005-tRNA", "rfam-RF00174-cobalamin"]
NETWORKS = ["fcn", "transformer"]
TEACHERS = ["exact", "greedy", "pps"]


class Bench:
    def __init__(self, command: str, folder: Path) -> None:
        self.command = command
        self.folder = folder
        self.carve("training", TRAINING, 4000)
        self.carve("unseen", UNSEEN, 1000)

    def run(self, *words: str) -> str:
        line = [self.command, *words, "--quiet"]
        return subprocess.check_output(line, cwd=self.folder, text=True)

    def carve(self, name: str, alignments: list[str], count: int) -> None:
        paths = [(REFERENCES / f"{each}.sto").resolve() for each in alignments]
        carved = [self.run("carve", str(path), "--count", str(count), "--json") for path in paths]
        (self.folder / f"{name}.jsonl").write_text("".join(carved))

    def solve(self, puzzles: str, player: str) -> str:
        solved = self.folder / f"{puzzles}-{player}.jsonl"
        if not solved.exists():
            solved.write_text(self.run("puzzle", f"{puzzles}.jsonl", "--player", player, "--json"))
        return solved.name

    def train(self, teacher: str, *options: str) -> float:
        """Leaves the model for `figures`, and gives the CPU seconds."""
        words = ["imitate", self.solve("training", teacher), *options, "--threads", "1", "--quiet"]
        return measure([self.command, *words, "-o", "out.safetensors"], self.folder).cpu

    def figures(self, teacher: str, *players: str) -> dict[str, Any]:
        """How the first player does on the unseen puzzles, beside the teacher."""
        table = self.run("compare", self.solve("unseen", teacher), *players, "--json")
        rows: list[dict[str, Any]] = json.loads(table)["rows"]
        return next(row for row in rows if row["band"] == "all")

    def clone_figures(self, teacher: str) -> dict[str, Any]:
        return self.figures(teacher, "--players", "none", "--model", "out.safetensors")


def show(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def show_headings(*cells: str) -> None:
    print()
    show(*cells)
    show(*["---"] * len(cells))


def show_score(name: str, cpu: str, row: dict[str, Any]) -> None:
    shares = [f"{row['share_of_optimum']:.1%}", f"{row['optimal']:.0%}"]
    show(name, cpu, *shares, f"{row['gaps']:.1f}", f"{row['cosine']:.2f}")


def scores(bench: Bench, settings: dict[str, list[str]]) -> None:
    show_headings("Player", "CPU s", "Share of optimum", "Optimal", "Gaps", "Cosine to exact")
    for name, options in settings.items():
        for network in NETWORKS:
            cpu = bench.train("exact", "--network", network, *options)
            show_score(f"{network}, {name}", f"{cpu:.0f}", bench.clone_figures("exact"))
    for player in ["greedy", "exact"]:
        show_score(player, "", bench.figures("exact", "--players", player))


def likeness(bench: Bench, limit: list[str]) -> None:
    show_headings("Clone of", *(f"Cosine to {each}" for each in TEACHERS), "Share of optimum")
    for teacher in TEACHERS:
        bench.train(teacher, "--network", "fcn", *limit)
        rows = [bench.clone_figures(other) for other in TEACHERS]
        cosines = [f"{row['cosine']:.2f}" for row in rows]
        show(teacher, *cosines, f"{rows[0]['share_of_optimum']:.1%}")


def main() -> None:
    parts = sys.argv[2:3] or ["scores", "paper", "likeness"]
    limit = ["--time-limit", *sys.argv[3:4]] if sys.argv[3:] else []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(str(Path(sys.argv[1]).resolve()), Path(folder))
        if "scores" in parts:
            scores(bench, {"defaults": [], "untrained": ["--epochs", "0"]})
        if "paper" in parts:
            scores(bench, {"paper": ["--preset", "paper", *(limit or ["--time-limit", "120"])]})
        if "likeness" in parts:
            likeness(bench, limit)


if __name__ == "__main__":
    main()
