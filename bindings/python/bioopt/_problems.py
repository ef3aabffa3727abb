"""The three built-in environments."""

import functools
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from bioopt._energies import Energies, energies_text
from bioopt._env import Env
from bioopt._missing import label_text
from bioopt._native import OUT, StrPath, call, lib, text_of, until_none
from bioopt._options import OptionValue, make_options, takes_options
from bioopt.errors import InputError

Options = Mapping[str, OptionValue]


class Problem(Env):
    """What the built-in environments share."""

    #: Its name in the C functions.
    _component: ClassVar[str]

    def _start(self, maker: str, arguments: tuple[Any, ...], options: Options) -> None:
        settings = make_options(self._component, options)
        function = "contigs_env" if maker == "graph" else f"{self._component}_{maker}"
        self._handle = call(function, *arguments, settings)
        self._options = options
        self._remake = functools.partial(self._make, maker, arguments, options)

    @classmethod
    def _make(cls, maker: str, arguments: tuple[Any, ...], options: Options) -> Self:
        """Stored pickles call it by this name, and with these makers."""
        env = cls.__new__(cls)
        env._start(maker, arguments, options)
        return env

    def _content(self) -> tuple[Any, ...]:
        """The arguments with which its constructor makes this instance."""
        raise NotImplementedError

    def _instance(self, handle: Any) -> Self:
        instance = self._adopt(handle)
        instance._remake = functools.partial(type(self), *instance._content(), **self._options)
        return instance

    @classmethod
    def standard_names(cls) -> list[str]:
        return list(until_none(f"{cls._component}_standard_name"))

    @classmethod
    def standard(cls, name: str, **options: OptionValue) -> Self:
        """A named instance, with its `best_known` objective."""
        return cls._make("standard", (name,), options)


def text_list(given: Iterable[str]) -> list[str]:
    """Neither NaN nor a name may be taken for bases."""
    if isinstance(given, str):
        raise TypeError(f"a list of strings is needed, not the one string {given[:20]!r}")
    if hasattr(given, "columns"):
        raise TypeError("a list of strings is needed, not a frame: give one of its columns")
    texts: list[str] = []
    for item in given.values() if isinstance(given, Mapping) else given:
        text = item if type(item) is str else label_text(item)
        if text is None:
            raise InputError(f"item {len(texts) + 1} is missing")
        texts.append(text)
    return texts


def hp_rules(options: Mapping[str, Any]) -> dict[str, OptionValue]:
    """HP's keywords as plain options."""
    return {
        name: energies_text(value) if name == "energies" and value is not None else value
        for name, value in options.items()
    }


class HP(Problem):
    """Folding a chain of hydrophobic and polar residues on a lattice, for the lowest energy."""

    _component = "hp"

    @takes_options(_component)
    def __init__(self, sequence: str, **options: OptionValue | Energies) -> None:
        """From text such as "HPPHHPH" or "H2(PH)3P4", or amino acids if `hydrophobic` is set.

        `energies` may also be a mapping such as {"HH": -2.3, "HP": -1}, a mapping of mappings, a
        pandas frame, or letters and a matrix.
        """
        self._start("create", (sequence,), options)

    def _start(self, maker: str, arguments: tuple[Any, ...], options: Mapping[str, Any]) -> None:
        super()._start(maker, arguments, hp_rules(options))

    @classmethod
    @takes_options(_component)
    def generator(cls, length: int, h_fraction: float = 0.5, **options: Any) -> Self:
        """A new random chain at each reset."""
        return cls._make("generator", (length, h_fraction), options)

    @property
    def sequence(self) -> str:
        return str(call("hp_chain", self)[0])

    def _content(self) -> tuple[Any, ...]:
        return (self.sequence,)


class Assembly(Problem):
    """Putting reads in the order with the greatest summed overlap."""

    _component = "assembly"

    @takes_options(_component)
    def __init__(
        self, reads: Iterable[str], genome: str | None = None, **options: OptionValue
    ) -> None:
        """From the reads' bases. Their `genome` is used only to judge episodes."""
        texts = text_list(reads)
        self._start("create", (texts, len(texts), genome), options)

    @classmethod
    @takes_options(_component)
    def read(cls, reads: StrPath, genome: StrPath | None = None, **options: OptionValue) -> Self:
        """From FASTA or FASTQ files."""
        return cls._make("read", (reads, genome), options)

    @classmethod
    @takes_options(_component)
    def generator(
        cls,
        length: int,
        reads: int,
        read_length: int,
        genome: StrPath | None = None,
        **options: OptionValue,
    ) -> Self:
        """New reads at each reset, of `length` bases of a genome: text, a Path, or a random one."""
        maker = "generator_read" if isinstance(genome, os.PathLike) else "generator"
        return cls._make(maker, (genome, length, reads, read_length), options)

    @property
    def reads(self) -> list[str]:
        return [call("assembly_sequence", self, read) for read in range(self.max_steps)]

    def _content(self) -> tuple[Any, ...]:
        return self.reads, call("assembly_reference", self, OUT, None, None)

    def overlap(self, read: int, following: int) -> int:
        """The longest suffix of one read that is a prefix of the other.

        With `both_strands` each is an action: twice a read's number, plus 1 for its reverse.
        """
        return int(call("assembly_overlap", self, read, following))


class Puzzle(Problem):
    """The alignment puzzle of Borderlands Science: spend gap tokens for the highest score."""

    _component = "puzzle"

    @takes_options(_component)
    def __init__(
        self,
        sequences: Iterable[str],
        guides: Iterable[str],
        tokens: int,
        par: float = math.nan,
        **options: OptionValue,
    ) -> None:
        """From columns of bases, and a guide such as "AG" for each row, from the floor up."""
        columns, rows = text_list(sequences), text_list(guides)
        self._start("create", (columns, len(columns), rows, len(rows), tokens, par), options)

    @classmethod
    @takes_options(_component)
    def read(cls, path: StrPath, **options: OptionValue) -> Self:
        """From a JSON file."""
        return cls._make("read", (path,), options)

    @classmethod
    @takes_options(_component)
    def generator(
        cls, sequences: int, length: int, rows: int, tokens: int, **options: OptionValue
    ) -> Self:
        """A new puzzle at each reset."""
        return cls._make("generator", (sequences, length, rows, tokens), options)

    @property
    def board(self) -> dict[str, Any]:
        """Its `sequences`, `guides`, `tokens` and `par`."""
        return dict(json.loads(text_of("puzzle_format", self, lib.BIOOPT_FORMAT_JSON)))

    def _content(self) -> tuple[Any, ...]:
        return tuple(map(self.board.get, ["sequences", "guides", "tokens", "par"]))

    def score(self, solution: Iterable[str]) -> float:
        """Scores a string for each sequence, with "-" for a gap."""
        columns = text_list(solution)
        return float(call("puzzle_score", self, columns, len(columns))[0])
