"""Calling the C library. cffi releases the GIL for every call."""

import functools
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any, Self

import numpy as np

from bioopt import errors
from bioopt._declarations import ffi as declared

StrPath = str | os.PathLike[str]

LIBRARY_PATH = Path(__file__).with_name("libbioopt.so")
ffi: Any = declared
lib: Any = ffi.dlopen(str(LIBRARY_PATH))

#: In place of an argument of call(): a result that is not among the last parameters.
OUT = object()

#: `error` is what a Python callback raised, until the C call that ran it has returned.
pending = threading.local()

_ERRORS: dict[int, type[errors.Error]] = {
    lib.BIOOPT_ERROR_ARGUMENT: errors.ArgumentError,
    lib.BIOOPT_ERROR_OPTION: errors.OptionError,
    lib.BIOOPT_ERROR_INPUT: errors.InputError,
    lib.BIOOPT_ERROR_FILE: errors.FileError,
    lib.BIOOPT_ERROR_MEMORY: errors.OutOfMemoryError,
    lib.BIOOPT_ERROR_LIMIT: errors.LimitError,
    lib.BIOOPT_ERROR_STATE: errors.StateError,
    lib.BIOOPT_ERROR_ACTION: errors.ActionError,
}


class FairLock:
    """A thread that waits gets its turn, even from one that lets go only to ask again at once."""

    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        with self._queue:
            self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


class Handle:
    """Owns one of the library's objects, which is destroyed with it."""

    _handle: Any
    _lock: AbstractContextManager[None] = nullcontext()

    @classmethod
    def _adopt(cls, handle: Any) -> Self:
        self = cls.__new__(cls)
        self._handle = handle
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a bioopt {type(self).__name__} cannot be pickled")


class Changing(Handle):
    """An object that calls change, so that threads must take turns with it."""

    def __new__(cls, *_: Any, **__: Any) -> Self:
        self = super().__new__(cls)
        self._lock = FairLock()
        return self


def decode(text: Any) -> str:
    return os.fsdecode(ffi.string(text))


def version() -> str:
    return decode(lib.bioopt_version())


def check(status: int) -> None:
    if status != lib.BIOOPT_OK:
        error = vars(pending).pop("error", None)
        raise error or _ERRORS.get(status, errors.Error)(decode(lib.bioopt_last_error()))


def _encode(text: StrPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise errors.ArgumentError(f"{text!r} holds a zero byte")
    return encoded


def _to_c(value: Any, ctype: Any, keep: list[Any]) -> Any:
    if type(value) is int:  # the commonest, spared the slow tests below
        return value
    if value is None:
        return ffi.NULL
    if value is OUT:
        return ffi.new(ctype)
    if isinstance(value, Handle):
        return value._handle
    if isinstance(value, np.ndarray):
        return ffi.from_buffer(ctype, value)
    if isinstance(value, str | os.PathLike):
        return _encode(value)
    if isinstance(value, list):
        keep.append([ffi.new("char[]", _encode(text)) for text in value])
        return ffi.new("char *[]", keep[-1])
    return value


def _from_c(value: Any) -> Any:
    if not isinstance(value, ffi.CData):
        return value
    if value == ffi.NULL:
        return None
    name = ffi.typeof(value).item.cname.removeprefix("struct ")
    if name == "char":
        return decode(value)
    handle = ffi.gc(value, getattr(lib, f"{name}_destroy"))
    if name != "bioopt_buffer":
        return handle
    start, size = ffi.new("char **"), ffi.new("size_t *")
    check(lib.bioopt_buffer_view(handle, start, size))
    return ffi.unpack(start[0], size[0])


@functools.cache
def _function(name: str) -> tuple[Callable[..., int], tuple[Any, ...]]:
    function = getattr(lib, f"bioopt_{name}")
    return function, ffi.typeof(function).args


def call(name: str, /, *arguments: Any) -> Any:
    """Calls bioopt_NAME, and raises its failure.

    Parameters after the given ones are results, as is any given as OUT. They are returned, alone or
    as a tuple: text as str, a buffer as bytes, a handle that destroys itself, and NULL as None.
    An array must be contiguous, and of the parameter's type.
    """
    function, ctypes = _function(name)
    arguments += (OUT,) * (len(ctypes) - len(arguments))
    keep: list[Any] = []
    values = [_to_c(value, ctype, keep) for value, ctype in zip(arguments, ctypes, strict=True)]
    with getattr(arguments[0], "_lock", Handle._lock):
        check(function(*values))
    results = [
        _from_c(out[0]) for out, given in zip(values, arguments, strict=True) if given is OUT
    ]
    return results[0] if len(results) == 1 else tuple(results)


def text_of(name: str, handle: Any, form: int = lib.BIOOPT_FORMAT_TEXT) -> str:
    return os.fsdecode(call(name, handle, form))


def save_bytes(path: StrPath, content: bytes) -> None:
    """The file appears whole or not at all."""
    output = call("output_create", path)
    call("output_write", output, content, len(content))
    call("output_commit", output)


def until_none(name: str, /, *arguments: Any) -> Iterator[str]:
    """The texts of a function that takes an index, and gives NULL past the last."""
    indices = count()
    return iter(lambda: call(name, *arguments, next(indices)), None)
