"""The library's failures. Each carries its message, and is also the built-in that fits it."""


class Error(Exception):
    """Any failure of the library."""


class ArgumentError(Error, ValueError):
    """An index out of range, or an object that does not suit the call."""


class OptionError(Error, ValueError):
    """An unknown option, a bad value, or options that conflict."""


class InputError(Error, ValueError):
    """Malformed or unsuitable data."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class OutOfMemoryError(Error, MemoryError):
    """The system had no more memory."""


class LimitError(Error, ValueError):
    """Input beyond a stated limit."""


class StateError(Error, RuntimeError):
    """A call too early or too late."""


class ActionError(Error, ValueError):
    """An action that the environment does not allow now."""


class ResultWarning(UserWarning):
    """Something that the reader of a result must know."""
