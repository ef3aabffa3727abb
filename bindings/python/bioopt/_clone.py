"""A trained network that plays alignment puzzles."""

import os
from typing import Any, Self

from bioopt._native import Handle, StrPath, call


class Clone(Handle):
    """What bioopt.imitate() trains. It never changes, and plays boards of any size."""

    def __init__(self, encoded: bytes) -> None:
        """From the content of its safetensors file."""
        self._handle = call("clone_parse", encoded, len(encoded))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        return cls._adopt(call("clone_read", path))

    def save(self, path: StrPath) -> None:
        call("clone_save", self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (call("clone_encode", self),)

    @property
    def network(self) -> str:
        """Its kind: "fcn" or "transformer"."""
        return str(call("clone_shape", self)[0])

    def __repr__(self) -> str:
        network, weights = call("clone_shape", self)
        return f"<bioopt.Clone: {network} of {weights} weights>"


def as_clone(model: Clone | StrPath) -> Clone:
    if isinstance(model, str | os.PathLike):
        return Clone.read(model)
    if not isinstance(model, Clone):
        raise TypeError(f"a model is a Clone or a path, not {type(model).__name__}")
    return model
