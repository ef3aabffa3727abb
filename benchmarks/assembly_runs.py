"""Runs learners on assembly instances through the shared library, with no process to time."""

import ctypes
import json
import os
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAPER_DATA = Path(os.environ.get("BIOOPT_DATA", ROOT / "../shared/data")) / "assembly/gymnome"
JSON_FORMAT = 1

Settings = Mapping[str, object]


@dataclass
class Instance:
    name: str
    reads: list[str]
    optimum: int
    genome: str | None = None


def read_fasta(path: Path) -> list[str]:
    return ["".join(record.splitlines()[1:]) for record in path.read_text().split(">")[1:]]


def paper_instances() -> list[Instance]:
    """The paper's 23, with their proven optima; none if the public data are absent."""
    table = PAPER_DATA / "optima.tsv"
    if not table.exists():
        print(f"Skipping the paper's instances: {table} is absent.", file=sys.stderr)
        return []
    rows = [line.split("\t") for line in table.read_text().splitlines()[1:]]
    return [
        Instance(
            name,
            read_fasta(PAPER_DATA / f"{name}.reads.fa"),
            int(optimum),
            read_fasta(PAPER_DATA / f"{name}.genome.fa")[0],
        )
        for name, optimum, *_ in rows
    ]


class Library:
    """The libbioopt.so that was built beside a command."""

    def __init__(self, command: str) -> None:
        self.c = ctypes.CDLL(str(Path(command).resolve().parent.parent / "lib/libbioopt.so"))
        self.c.bioopt_last_error.restype = ctypes.c_char_p

    def call(self, function: str, *arguments: object) -> None:
        if self.c[f"bioopt_{function}"](*arguments) != 0:
            raise RuntimeError(self.c.bioopt_last_error().decode())

    def make(self, function: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(function, *arguments, ctypes.byref(handle))
        return handle

    def destroy(self, **handles: ctypes.c_void_p) -> None:
        for kind, handle in handles.items():
            self.c[f"bioopt_{kind}_destroy"](handle)

    def options(self, component: str, settings: Settings) -> ctypes.c_void_p:
        options = self.make(f"{component}_options_create")
        for name, value in settings.items():
            self.call("options_set", options, name.encode(), str(value).encode())
        return options

    def environment(self, instance: Instance, rules: Settings) -> ctypes.c_void_p:
        count = len(instance.reads)
        reads = (ctypes.c_char_p * count)(*(read.encode() for read in instance.reads))
        genome = instance.genome.encode() if instance.genome else None
        options = self.options("assembly", rules)
        env = self.make("assembly_create", reads, ctypes.c_size_t(count), genome, options)
        self.destroy(options=options)
        return env

    def learn(self, env: ctypes.c_void_p, settings: Settings) -> dict[str, Any]:
        """The run's JSON report, and its CPU `seconds`."""
        start = time.process_time()
        options = self.options("learn", settings)
        run = self.make("learn_start", env, None, options)
        self.call("run_finish", run)
        lesson = self.make("learn_result", run)
        seconds = time.process_time() - start
        text = self.make("lesson_format", lesson, JSON_FORMAT)
        content = ctypes.c_char_p()
        self.call("buffer_view", text, ctypes.byref(content), None)
        report: dict[str, Any] = json.loads(content.value or b"")
        self.destroy(options=options, run=run, lesson=lesson, buffer=text)
        return report | {"seconds": seconds}
