"""Environments, episodes and batches."""

import functools
import json
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bioopt._native import OUT, Changing, Handle, call, check, ffi, lib, text_of
from bioopt._options import OptionValue, make_options, takes_options
from bioopt.errors import ArgumentError


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value


class ObservationSpec(NamedTuple):
    shape: tuple[int, ...]
    low: float
    high: float


class Env(Handle):
    """A problem that is solved one action at a time, or a generator of such. It never changes."""

    #: Makes it again, for pickle.
    _remake: Callable[[], Any] | None = None
    #: What its callbacks need, if it is written in Python.
    _callbacks: object = None

    def _instance(self, handle: Any) -> Self:
        """Wraps an instance that this generator made."""
        return self._adopt(handle)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._remake is None:
            raise TypeError(f"the environment {self.name} cannot be pickled")
        return self._remake, ()

    @functools.cached_property
    def _spec(self) -> tuple[str, int, int, int]:
        name, actions, max_steps, traits = call("env_spec", self)
        return name, actions, max_steps, traits

    @property
    def name(self) -> str:
        return self._spec[0]

    @property
    def action_count(self) -> int:
        return self._spec[1]

    @property
    def max_steps(self) -> int:
        return self._spec[2]

    @property
    def minimise(self) -> bool:
        """Whether a lower objective is better."""
        return bool(self._spec[3] & lib.BIOOPT_ENV_MINIMISE)

    @property
    def is_generator(self) -> bool:
        """Whether each reset gives a new instance."""
        return bool(self._spec[3] & lib.BIOOPT_ENV_GENERATOR)

    @functools.cached_property
    def observation(self) -> ObservationSpec:
        shape = ffi.new("size_t[]", lib.BIOOPT_MAX_RANK)
        rank, low, high = call("env_observation", self, None, OUT, shape)
        return ObservationSpec(tuple(shape[0:rank]), low, high)

    @property
    def objective_name(self) -> str:
        return str(call("env_objective", self)[0])

    @property
    def bound(self) -> float | None:
        """An objective that no solution beats."""
        return _known(call("env_objective", self)[1])

    @property
    def best_known(self) -> float | None:
        """A standard instance's best known objective."""
        return _known(call("env_objective", self)[2])

    @property
    def proven(self) -> bool:
        """Whether that is proven optimal."""
        return bool(call("env_objective", self)[3])

    def draw(self, seed: int) -> Self:
        """The instance that a generator gives for this seed."""
        return self._instance(call("env_draw", self, seed)) if self.is_generator else self

    def __repr__(self) -> str:
        return f"<bioopt environment {self.name}, with {self.action_count} actions>"


class Episode(Changing):
    """One attempt at an instance. Printing it draws it."""

    env: Env

    def __init__(self, env: Env, actions: Iterable[int] = (), *, seed: int = 0) -> None:
        """Starts an episode, and takes any `actions`. The seed chooses a generator's instance."""
        self.env = env.draw(seed)
        self._handle = call("episode_create", self.env, seed)
        for action in actions:
            self.step(action)

    @classmethod
    def _of(cls, handle: Any, env: Env) -> Self:
        episode = cls._adopt(handle)
        episode.env = env._instance(call("episode_env", handle)) if env.is_generator else env
        return episode

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.env, self.actions)

    def copy(self) -> Self:
        return self._of(call("episode_clone", self), self.env)

    def step(self, action: int) -> float:
        """Takes an action, and gives its reward. An illegal one raises, and changes nothing."""
        return float(call("episode_step", self, action, OUT, None))

    @property
    def legal_actions(self) -> NDArray[np.int32]:
        actions = np.empty(self.env.action_count, np.int32)
        return actions[: call("episode_legal", self, OUT, actions, None)]

    def observe(self) -> NDArray[np.float32]:
        observation = np.empty(self.env.observation.shape, np.float32)
        call("episode_observe", self, observation)
        return observation

    @property
    def objective(self) -> float:
        """The problem's true measure so far, whatever the rewards are."""
        return float(call("episode_state", self)[0])

    @property
    def total_reward(self) -> float:
        return float(call("episode_state", self)[1])

    @property
    def done(self) -> bool:
        return bool(call("episode_state", self)[2] & lib.BIOOPT_STEP_DONE)

    @property
    def complete(self) -> bool:
        """Whether it ended as a solution, unlike a trapped chain."""
        return bool(call("episode_state", self)[2] & lib.BIOOPT_STEP_COMPLETE)

    @property
    def actions(self) -> list[int]:
        actions = ffi.new("int32_t[]", self.env.max_steps)
        return list(actions[0 : call("episode_history", self, OUT, actions, None)])

    @property
    def solution(self) -> dict[str, Any]:
        """The problem's own view of it, such as a fold's `coordinates` or the reads' `order`."""
        return dict(json.loads(text_of("episode_format", self, lib.BIOOPT_FORMAT_JSON)))

    def __repr__(self) -> str:
        return text_of("episode_format", self).rstrip()


class Batch(Handle):
    """Many episodes side by side. The step after an episode's last resets it.

    Each call fills new arrays, with a row for each episode. Flags are sums of the constants.
    Only one thread may use it at a time.
    """

    DONE: int = lib.BIOOPT_STEP_DONE
    COMPLETE: int = lib.BIOOPT_STEP_COMPLETE
    TRUNCATED: int = lib.BIOOPT_STEP_TRUNCATED
    ILLEGAL: int = lib.BIOOPT_STEP_ILLEGAL
    RESET: int = lib.BIOOPT_STEP_RESET

    @takes_options("batch")
    def __init__(self, env: Env, size: int, **options: OptionValue) -> None:
        """Starts `size` episodes."""
        self.env = env
        self.size = size
        self._handle = call("batch_create", env, size, make_options("batch", options))

    def _one_each(self, array: NDArray[Any]) -> NDArray[Any]:
        if array.shape != (self.size,):
            raise ArgumentError(f"the batch needs the shape ({self.size},), not {array.shape}")
        return np.ascontiguousarray(array)

    def reset(self, which: ArrayLike | None = None, *, seed: int | None = None) -> None:
        """Resets the episodes that the mask `which` picks, or all."""
        if seed is not None:
            call("batch_seed", self, seed)
        call(
            "batch_reset", self, None if which is None else self._one_each(np.asarray(which, bool))
        )

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
        """Takes an action in each episode, and gives the rewards and the flags."""
        given = np.asarray(actions)
        if given.dtype != np.int32:  # too large a number must stay illegal, and not wrap round
            given = given.astype(np.int64, casting="same_kind").clip(-1, 2**31 - 1).astype(np.int32)
        rewards, flags = np.empty(self.size), np.empty(self.size, np.uint8)
        check(
            lib.bioopt_batch_step(
                self._handle,
                ffi.from_buffer("int32_t[]", self._one_each(given)),
                ffi.from_buffer("double[]", rewards),
                ffi.from_buffer("uint8_t[]", flags),
            )
        )
        return rewards, flags

    def sample(self) -> NDArray[np.int32]:
        """A random legal action for each episode."""
        actions = np.empty(self.size, np.int32)
        check(lib.bioopt_batch_sample(self._handle, ffi.from_buffer("int32_t[]", actions)))
        return actions

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], NDArray[np.float64]]:
        """The observations, the masks of legal actions, and the true objectives."""
        observations = np.empty((self.size, *self.env.observation.shape), np.float32)
        masks = np.empty((self.size, self.env.action_count), np.int8)
        objectives = np.empty(self.size)
        check(
            lib.bioopt_batch_observe(
                self._handle,
                ffi.from_buffer("float[]", observations),
                ffi.from_buffer("uint8_t[]", masks),
                ffi.from_buffer("double[]", objectives),
            )
        )
        return observations, masks, objectives

    def episode(self, index: int) -> Episode:
        """A copy of one episode."""
        return Episode._of(call("batch_episode", self, index), self.env)
