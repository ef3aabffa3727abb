"""An environment written in Python, for the library's learners."""

import hashlib
import pickle
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from bioopt._env import Env
from bioopt._native import call, ffi, pending
from bioopt._options import OptionValue, make_options, takes_options
from bioopt.errors import ArgumentError, StateError

LARGEST_OBSERVATION = 2**24


def _remember(_kind: object, error: BaseException, _traceback: object) -> None:
    pending.error = error


def _content(observation: Any) -> bytes:
    """Equal for equal observations, whatever the types of their numbers."""
    if isinstance(observation, Mapping):
        observation = sorted(observation.items())
    if isinstance(observation, tuple | list):
        return repr([_content(part) for part in observation]).encode()
    array = np.asarray(observation)
    return (
        array.astype(float).tobytes() if array.dtype.kind in "biuf" else pickle.dumps(observation)
    )


def _outermost(env: Any, name: str) -> Any:
    """An attribute of an environment or of any wrapper round it, or None."""
    if hasattr(env, "has_wrapper_attr") and env.has_wrapper_attr(name):
        return env.get_wrapper_attr(name)
    return getattr(env, name, None)


class _Adapter:
    """The builder's callbacks. The state stays in the Python object, and ours only numbers it."""

    def __init__(self, env: Any, max_steps: int) -> None:
        self.env = env
        self.max_steps = max_steps
        self.first_action = int(getattr(env.action_space, "start", 0))
        self.steps = 0
        self.observation: Any = None
        self.info: dict[str, Any] = {}
        self.find_masks = _outermost(env, "action_masks")
        self.resets = 0

    def reset(self, state: Any, seed: int, _user: Any) -> int:
        self.resets += 1
        ffi.cast("uint64_t *", state)[0] = self.resets
        self.observation, self.info = self.env.reset(seed=seed % 2**32)
        self.steps = 0
        return 0

    def step(self, state: Any, action: int, reward: Any, done: Any, _user: Any) -> int:
        if ffi.cast("uint64_t *", state)[0] != self.resets:
            raise StateError("a Python environment plays one episode at a time, and a later began")
        outcome = self.env.step(self.first_action + action)
        self.observation, gained, terminated, truncated, self.info = outcome
        self.steps += 1
        reward[0] = float(gained)
        # At the limit the library cuts the episode off itself, and so knows that it did not end.
        done[0] = bool(terminated or (truncated and self.steps < self.max_steps))
        return 0

    def legal(self, _state: Any, mask: Any, _user: Any) -> int:
        given = self.find_masks() if self.find_masks else self.info.get("action_mask")
        if given is not None:
            np.frombuffer(ffi.buffer(mask, int(self.env.action_space.n)), bool)[:] = given
        return 0

    def objective(self, _state: Any, _objective: Any, complete: Any, _user: Any) -> int:
        complete[0] = bool(self.info.get("complete", True))
        return 0

    def key(self, _state: Any, key: Any, _user: Any) -> int:
        content = _content(self.observation)
        key[0] = int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())
        return 0

    def observe(self, _state: Any, observation: Any, _user: Any) -> int:
        from gymnasium.spaces import flatdim, flatten

        space = self.env.observation_space
        numbers = np.frombuffer(ffi.buffer(observation, 4 * flatdim(space)), np.float32)
        numbers[:] = np.asarray(flatten(space, self.observation))
        return 0


def _observation_size(env: Any) -> int:
    """As Gymnasium flattens it; 0 if it cannot, or if it is too large for any network."""
    space: Any = getattr(env, "observation_space", None)
    if not getattr(space, "is_np_flattenable", False):
        return 0
    from gymnasium.spaces import flatdim

    return size if (size := flatdim(space)) <= LARGEST_OBSERVATION else 0


@takes_options("builder")
def from_gymnasium(env: Any, *, markov: bool = True, **options: OptionValue) -> Env:
    """Lets the learners play anything with Gymnasium's `reset`, `step` and discrete `action_space`.

    The objective is the return. Legal actions come from an `action_masks()` method or from
    `info["action_mask"]`, if there is one. Equal observations are taken as one state, unless
    `markov` is false. Most learners need `deterministic=True`, and dqn needs an
    `observation_space` that Gymnasium can flatten.
    """
    if not hasattr(env.action_space, "n") or np.ndim(env.action_space.n) > 0:
        raise ArgumentError(f"the learners need a discrete action space, not {env.action_space}")
    spec = getattr(env, "spec", None)
    declared = {
        "actions": env.action_space.n,
        "max_steps": getattr(spec, "max_episode_steps", None),
    }
    settings = make_options("builder", declared | options | {"state_size": 8})
    builder = call("builder_create", getattr(spec, "id", type(env).__name__), settings, None, None)
    adapter = _Adapter(env, int(float(call("options_get", settings, "max_steps"))))
    callbacks: list[Callable[..., int]] = []

    def give(name: str, *more: object) -> None:
        method = getattr(adapter, name)
        callbacks.append(ffi.callback(f"bioopt_{name}_fn", method, error=1, onerror=_remember))
        call(f"builder_set_{name}", builder, callbacks[-1], *more)

    for name in ["reset", "step", "legal", "objective", "key"][: 5 if markov else 4]:
        give(name)
    if size := _observation_size(env):
        give("observe", ffi.new("size_t[]", [size]), 1)
    made = Env._adopt(call("builder_finish", builder))
    made._callbacks = callbacks
    return made
