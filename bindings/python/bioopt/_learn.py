"""Learners, and what they learn."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bioopt._custom import from_gymnasium
from bioopt._env import Env, Episode
from bioopt._native import OUT, Handle, StrPath, call, lib, text_of
from bioopt._options import OptionValue, make_options, takes_options
from bioopt._run import Run


class Policy(Handle):
    """What a learner knows. It fits only the instance and the rules that it was learnt on."""

    def __init__(self, encoded: bytes) -> None:
        """From the content of a policy file."""
        self._handle = call("policy_parse", encoded, len(encoded))

    @classmethod
    def read(cls, path: StrPath) -> Self:
        return cls._adopt(call("policy_read", path))

    def save(self, path: StrPath) -> None:
        call("policy_save", self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (call("policy_encode", self),)

    def act(self, episode: Episode) -> int:
        """Its best legal action."""
        return int(call("policy_act", self, episode))

    def play(self, env: Env, *, seed: int = 0) -> Episode:
        """A whole episode of those."""
        episode = Episode(env, seed=seed)
        call("policy_play", self, episode)
        return episode


class Curve(NamedTuple):
    """A point for each equal stretch of episodes."""

    episodes: NDArray[np.uint64]
    steps: NDArray[np.uint64]
    mean_return: NDArray[np.float64]
    #: The best complete objective so far; NaN before there is one.
    best: NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Lesson:
    """What a learner achieved."""

    #: The best episode seen.
    best: Episode
    #: What the final policy does without exploring; None if the learner keeps no policy.
    greedy: Episode | None
    proven_optimal: bool
    episodes: int
    steps: int
    stop_reason: str
    curve: Curve
    #: What `bioopt learn --json` prints.
    details: dict[str, Any]
    summary: str = field(repr=False)

    def __repr__(self) -> str:
        return self.summary.rstrip()


def _curve_of(lesson: Any) -> Curve:
    kinds = (np.uint64, np.uint64, np.float64, np.float64)
    columns: list[Any] = [np.empty(lib.BIOOPT_CURVE_POINTS, kind) for kind in kinds]
    points = call("lesson_curve", lesson, OUT, *columns)
    return Curve(*(column[:points] for column in columns))


class LearnRun(Run):
    """Learning in progress, for those who want its policy, or to pause or extend it."""

    @takes_options("learn")
    def __init__(self, env: Any, policy: Policy | None = None, **options: OptionValue) -> None:
        """Prepares to play `env`, which is as for bioopt.learn()."""
        own = getattr(env, "problem", env)  # what bioopt.gym wraps, unless it is wrapped in turn
        self.env: Env = own if isinstance(own, Env) else from_gymnasium(env)
        self._handle = call("learn_start", self.env, policy, make_options("learn", options))

    def result(self) -> Lesson:
        """The best so far."""
        lesson = call("learn_result", self)
        details = json.loads(text_of("lesson_format", lesson, lib.BIOOPT_FORMAT_JSON))
        greedy = call("lesson_greedy", lesson)
        return Lesson(
            best=Episode._of(call("lesson_best", lesson), self.env),
            greedy=greedy and Episode._of(greedy, self.env),
            proven_optimal=details["proven_optimal"],
            episodes=details["episodes"],
            steps=details["steps"],
            stop_reason=details["stop_reason"],
            curve=_curve_of(lesson),
            details=details,
            summary=text_of("lesson_format", lesson),
        )

    def policy(self) -> Policy:
        """A copy of its policy as it is now."""
        return Policy._adopt(call("learn_policy", self))


@takes_options("learn")
def learn(
    env: Any, policy: Policy | None = None, *, progress: bool = False, **options: OptionValue
) -> Lesson:
    """Plays an environment with a learner, starting from `policy` if there is one.

    `env` is a bioopt environment, or a Gymnasium-style one; from_gymnasium() can say more about
    that. Each environment suggests a learner and defaults of its own.
    """
    return LearnRun(env, policy, **options).finish(progress=progress).result()
