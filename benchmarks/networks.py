"""The network module beside PyTorch: the same outputs from the same weights, and a step's time.

A step is the way forward, the way back, clipping and AdamW, on one thread.
Usage: networks.py BIOOPT_COMMAND
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from networks_clones import clone_design
from networks_torch import COLUMNS, ROWS, Design, Tensor, Twin
from safetensors.torch import load_file, save_file

TOLERANCE = 1e-4
# For weights that were trained apart. Adam magnifies the rounding of a gradient near zero, so a
# stray weight can differ. One step moves an output by about 0.2.
TRAINING_TOLERANCE = 1e-3
SECONDS = 0.3
ROUNDS = 5
CLONE_DEFAULTS = (
    "network=fcn layers=2 channels=48 sight=4 kernel=3 heads=3 positions=relative lifts=5"
)
PAPER = "sight=0 kernel=1 heads=8 positions=absolute lifts=0"

Shape = tuple[int, int, int]


def single_layers() -> Iterator[tuple[str, Design]]:
    layers = {
        "dense": ("dense", [70]),
        "convolution 3x5": ("convolution", [9, 3, 5, 1, 2]),
        "convolution 2x2": ("convolution", [9, 2, 2, 0, 0]),
        "transposed 2x3": ("transposed", [9, 2, 3, 0, 1]),
        "convolution 3x3": ("convolution", [16, 3, 3, 1, 1]),
        "convolution 2x5, wider": ("convolution", [50, 2, 5, 1, 2]),
        "transposed 3x3": ("transposed", [32, 3, 3, 0, 1]),
        "transposed 3x2, wider": ("transposed", [50, 3, 2, 1, 0]),
        "transposed 1x1": ("transposed", [9, 1, 1, 0, 0]),
        "column positions": ("positions", [COLUMNS, 20]),
        "row positions": ("positions", [ROWS, 20]),
        "layer norm": ("layer_norm", []),
        "column attention": ("attention", [COLUMNS, 4, 0, 0]),
        "row attention, biased": ("attention", [ROWS, 3, 0, 2]),
    }
    for title, (kind, numbers) in layers.items():
        yield title, Design([3]).add("dense", 48).add(kind, *numbers)
    yield "batch norm", Design([3]).add("batch_norm").add("dense", 24).add("relu")


def perceptron(width: int) -> Design:
    design = Design([64])
    for _ in range(2):
        design.add("dense", width).add("relu")
    return design.add("dense", 4)


def clone(settings: str = "") -> Design:
    pairs = (setting.split("=") for setting in f"{CLONE_DEFAULTS} {settings}".split())
    return clone_design({"format": "bioopt clone 1"} | dict(pairs))


class Trial:
    """One network and one batch, on both sides."""

    def __init__(self, program: Path, folder: Path, design: Design, shape: Shape) -> None:
        self.program, self.folder, self.design = program, folder, design
        self.twin = Twin(design)
        self.input = torch.randn(*shape, design.channels[0])
        self.gradient = torch.randn(self.their_output().shape)
        self.input.numpy().tofile(folder / "input.f32")
        self.gradient.numpy().tofile(folder / "gradient.f32")
        self.hand_over()

    def hand_over(self) -> None:
        path = self.folder / "theirs.safetensors"
        save_file(self.twin.root.state_dict(), path, self.design.metadata)

    def their_output(self) -> Tensor:
        self.twin.root.eval()
        with torch.no_grad():
            return self.twin(self.input)

    def train_ours(self, steps: int, shards: int = 1) -> float:
        layers = [] if self.design.metadata else self.design.layers
        command = [self.program, self.folder, *self.input.shape, shards, steps, *layers]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return float(subprocess.check_output(list(map(str, command)), env=environment))

    def train_theirs(self, steps: int) -> float:
        weights = list(self.twin.root.train().parameters())
        optimiser = torch.optim.AdamW(weights, lr=1e-3, weight_decay=0.1, fused=True)
        start = time.process_time()
        for _ in range(steps):
            optimiser.zero_grad()
            self.twin(self.input).backward(self.gradient)
            torch.nn.utils.clip_grad_norm_(weights, 1, foreach=True)
            optimiser.step()
        return (time.process_time() - start) / steps

    def difference(self) -> float:
        ours = np.fromfile(self.folder / "output.f32", np.float32)
        return float(np.abs(ours - self.their_output().numpy().ravel()).max())

    def to_pytorch(self) -> float:
        self.train_ours(20)
        self.twin.root.load_state_dict(load_file(self.folder / "ours.safetensors"))
        return self.difference()

    def from_pytorch(self) -> float:
        self.train_theirs(20)
        self.hand_over()
        self.train_ours(0)
        return self.difference()

    def after_training(self) -> float:
        """Follows from_pytorch(), so both sides start from the same weights."""
        self.train_ours(3)
        self.train_theirs(3)
        return self.difference()


def check_outputs(program: Path, folder: Path) -> bool:
    print("Largest difference in any output")
    print(f"{'':24}{'to PyTorch':>14}{'from PyTorch':>14}{'3 steps each':>14}")
    passed = True
    for title, design in single_layers():
        trial = Trial(program, folder, design, (3, 7, 10))
        differences = [trial.to_pytorch(), trial.from_pytorch(), trial.after_training()]
        print(f"{title:24}" + "".join(f"{d:14.1e}" for d in differences))
        passed &= bool(np.less(differences, [TOLERANCE, TOLERANCE, TRAINING_TOLERANCE]).all())
    for title, design, _, _ in models():
        trial = Trial(program, folder, design, (3, 7, 10))
        differences = [trial.to_pytorch(), trial.from_pytorch()]
        print(f"{title:24}" + "".join(f"{d:14.1e}" for d in differences))
        passed &= all(d < TOLERANCE for d in differences)
    return passed


def models() -> Iterator[tuple[str, Design, Shape, int]]:
    """Each with the shape of its batch, and the shards into which we cut that."""
    boards = (32, 12, 12)
    yield "MLP 2 x 64", perceptron(64), (32, 1, 1), 1
    yield "MLP 2 x 256", perceptron(256), (32, 1, 1), 1
    yield "FCN", clone(), boards, 4
    yield "FCN, 64 channels", clone("layers=3 channels=64"), boards, 4
    yield "FCN, paper", clone(f"{PAPER} layers=3 channels=4"), boards, 4
    yield "transformer", clone("network=transformer layers=1"), boards, 4
    yield (
        "transformer, paper",
        clone(f"{PAPER} network=transformer layers=8 channels=64"),
        boards,
        4,
    )


def time_steps(program: Path, folder: Path) -> None:
    print(f"\nCPU milliseconds for a step, median of {ROUNDS}")
    if kernel := os.environ.get("OPENBLAS_CORETYPE"):
        print(f"OPENBLAS_CORETYPE holds OpenBLAS, but not PyTorch, to the kernels for {kernel}")
    print(f"{'':24}{'libbioopt':>14}{'PyTorch':>14}{'ratio':>14}")
    for title, design, shape, shards in models():
        trial = Trial(program, folder, design, shape)
        trial.train_theirs(1)
        our_steps = int(SECONDS / trial.train_ours(2, shards)) + 2
        their_steps = int(SECONDS / trial.train_theirs(2)) + 2
        rounds = [
            (trial.train_ours(our_steps, shards), trial.train_theirs(their_steps))
            for _ in range(ROUNDS)
        ]
        ours, theirs = (1000 * statistics.median(side) for side in zip(*rounds, strict=True))
        print(f"{title:24}{ours:14.3f}{theirs:14.3f}{theirs / ours:14.1f}", flush=True)


def main() -> None:
    program = Path(sys.argv[1]).resolve().parents[1] / "benchmarks" / "network_steps"
    torch.set_num_threads(1)
    torch.manual_seed(1)
    with tempfile.TemporaryDirectory() as folder:
        if not check_outputs(program, Path(folder)):
            sys.exit("an output differs by more than is allowed")
        time_steps(program, Path(folder))


if __name__ == "__main__":
    main()
