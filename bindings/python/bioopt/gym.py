"""The environments for Gymnasium. Importing this registers them.

    gymnasium.make("bioopt/HP-v0", sequence="HPHPPHHPHPPHPHHPPHPH")
    gymnasium.make("bioopt/Assembly-v0", instance="random_50_10_8")
    gymnasium.make_vec("bioopt/Puzzle-v0", 1024, generator=(6, 5, 8, 6))

Keywords are those of bioopt.HP, Assembly or Puzzle; or a standard `instance`; or the arguments of
a `generator`. Legal actions are in `info["action_mask"]` and `action_masks()`. An illegal action
ends the episode, which hands back its gains and pays `illegal_penalty`.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from bioopt._env import Batch, Env, Episode
from bioopt._native import check, ffi, lib
from bioopt._options import OptionValue
from bioopt._problems import HP, Assembly, Problem, Puzzle
from bioopt.errors import ArgumentError

Observation = NDArray[np.float32]
Info = dict[str, Any]

PROBLEMS: dict[str, type[Problem]] = {"assembly": Assembly, "hp": HP, "puzzle": Puzzle}
METADATA = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}


def _kind(problem: str) -> type[Problem]:
    if problem not in PROBLEMS:
        raise ArgumentError(f"there is no problem {problem!r}; there are {', '.join(PROBLEMS)}")
    return PROBLEMS[problem]


def _make_env(
    problem: str | Env, instance: str | None = None, generator: Any = None, **keywords: Any
) -> Env:
    if isinstance(problem, Env):
        return problem
    kind: Any = _kind(problem)
    content = list(inspect.signature(kind.__init__).parameters)[1]
    if (content in keywords) + (instance is not None) + (generator is not None) > 1:
        raise ArgumentError(f"give only one of {content}, instance and generator")
    if content in keywords:
        env: Env = kind(**keywords)
    elif isinstance(generator, Mapping):
        env = kind.generator(**generator, **keywords)
    elif generator is not None:
        env = kind.generator(*generator, **keywords)
    else:
        env = kind.standard(instance or kind.standard_names()[0], **keywords)
    return env


def _spaces(env: Env) -> tuple[spaces.Box, spaces.Discrete]:
    shape, low, high = env.observation
    return spaces.Box(low, high, shape, np.float32), spaces.Discrete(env.action_count)


def _render(episode: Episode, mode: str | None) -> Any:
    if mode == "rgb_array":
        from bioopt import plot  # needs matplotlib

        return plot.to_pixels(episode)
    if mode == "human":
        print(episode)
    return str(episode) if mode == "ansi" else None


def _check_render_mode(mode: str | None) -> str | None:
    if mode not in [None, *METADATA["render_modes"]]:  # type: ignore[misc]
        raise ArgumentError(f"render_mode is {mode!r}, but must be in {METADATA['render_modes']}")
    return mode


class GymEnv(gymnasium.Env[Observation, SupportsIndex]):
    """One environment. When an episode ends, `info` has its `objective`, and whether `complete`."""

    metadata = METADATA

    def __init__(
        self,
        problem: str | Env,
        render_mode: str | None = None,
        illegal_penalty: float | None = None,
        **keywords: Any,
    ) -> None:
        #: What bioopt.learn() plays, when it is given this object.
        self.problem = _make_env(problem, **keywords)
        self.render_mode = _check_render_mode(render_mode)
        self.observation_space, self.action_space = _spaces(self.problem)  # type: ignore[assignment]
        self._penalty = illegal_penalty
        self._seed = 0
        self._batch = Batch(
            self.problem, 1, autoreset=False, illegal="end", illegal_penalty=illegal_penalty
        )
        # A step takes a few microseconds, so its arguments are made once.
        self._observation = np.empty(self.problem.observation.shape, np.float32)
        self._mask = np.empty(self.problem.action_count, np.int8)
        self._action, self._reward = ffi.new("int32_t *"), ffi.new("double *")
        self._flags = ffi.new("uint8_t *")
        self._step_arguments = (self._batch._handle, self._action, self._reward, self._flags)
        self._observe_arguments = (
            self._batch._handle,
            ffi.from_buffer("float[]", self._observation),
            ffi.from_buffer("uint8_t[]", self._mask),
            ffi.NULL,
        )
        self._observe()

    def _observe(self) -> tuple[Observation, Info]:
        check(lib.bioopt_batch_observe(*self._observe_arguments))
        return self._observation.copy(), {"action_mask": self._mask.copy()}

    def _begin(self, seed: int) -> tuple[Observation, Info]:
        self._seed = seed
        check(lib.bioopt_batch_seed(self._batch._handle, seed))
        check(lib.bioopt_batch_reset(self._batch._handle, ffi.NULL))
        return self._observe()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        return self._begin(int(self.np_random.integers(2**63)) if self.problem.is_generator else 0)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        self._action[0] = action
        check(lib.bioopt_batch_step(*self._step_arguments))
        observation, info = self._observe()
        flags = self._flags[0]
        if flags:
            objective = ffi.new("double *")
            check(lib.bioopt_batch_observe(self._batch._handle, ffi.NULL, ffi.NULL, objective))
            info["objective"] = objective[0]
            info["complete"] = bool(flags & Batch.COMPLETE)
            info["illegal"] = bool(flags & Batch.ILLEGAL)
        return observation, self._reward[0], bool(flags), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        return self._mask.astype(bool)

    @property
    def episode(self) -> Episode:
        """A copy of the present episode, to draw or to look into."""
        return self._batch.episode(0)

    def render(self) -> Any:
        return _render(self.episode, self.render_mode)

    def __getstate__(self) -> Info:
        public = {
            name: value for name, value in vars(self).items() if name in ("spec", "_np_random")
        }
        arguments = (self.problem, self.render_mode, self._penalty)
        return {
            "arguments": arguments,
            "seed": self._seed,
            # One more ends an episode that an illegal action ended, and changes no other.
            "actions": self.episode.actions + [-1] * self.episode.done,
            "rest": public,
        }

    def __setstate__(self, state: Info) -> None:
        GymEnv.__init__(self, *state["arguments"])
        vars(self).update(state["rest"])
        self._begin(state["seed"])
        for action in state["actions"]:
            self.step(action)


class GymVectorEnv(VectorEnv[Observation, Any, Any]):
    """Many environments that step in one C call. The step after an episode's last resets it."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        problem: str | Env,
        num_envs: int,
        render_mode: str | None = None,
        illegal_penalty: float | None = None,
        **keywords: Any,
    ) -> None:
        self.problem = _make_env(problem, **keywords)
        self.num_envs = num_envs
        self.render_mode = _check_render_mode(render_mode)
        self.single_observation_space, self.single_action_space = _spaces(self.problem)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        #: Its sample() draws legal actions.
        self.batch = Batch(self.problem, num_envs, illegal="end", illegal_penalty=illegal_penalty)
        self._everywhere = np.ones(num_envs, bool)
        self._everywhere.flags.writeable = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.batch.reset(
            (options or {}).get("reset_mask"), seed=int(self.np_random.integers(2**63))
        )
        observations, masks, _ = self.batch.observe()
        return observations, {"action_mask": masks, "_action_mask": self._everywhere}

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, Info]:
        rewards, flags = self.batch.step(actions)
        observations, masks, objectives = self.batch.observe()
        ended = (flags & Batch.DONE).astype(bool)
        info = {
            "action_mask": masks,
            "objective": objectives,
            "complete": (flags & Batch.COMPLETE).astype(bool),
            "illegal": (flags & Batch.ILLEGAL).astype(bool),
            "_action_mask": self._everywhere,
            "_objective": ended,
            "_complete": ended,
            "_illegal": ended,
        }
        return observations, rewards, ended, np.zeros(self.num_envs, bool), info

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.observe()[1].astype(bool)

    def render(self) -> tuple[Any, ...]:
        return tuple(_render(self.batch.episode(i), self.render_mode) for i in range(self.num_envs))


@dataclass(frozen=True)
class Evaluation:
    """An agent's best episode on a standard instance."""

    instance: str
    #: None if no episode was complete.
    objective: float | None
    best_known: float
    proven: bool
    #: How far short of the best known it fell: 0 at best, and infinite without a solution.
    gap: float


Agent = Callable[[Observation, NDArray[np.bool_]], SupportsIndex]


def _play(env: GymEnv, policy: Agent) -> Info:
    observation, _ = env.reset()
    ended = False
    while not ended:
        observation, _, ended, _, info = env.step(policy(observation, env.action_masks()))
    return info


def evaluate(
    policy: Agent,
    problem: str = "hp",
    instances: Iterable[str] | None = None,
    *,
    episodes: int = 1,
    **options: OptionValue,
) -> list[Evaluation]:
    """Gives the gap to the optimum of `policy(observation, action_mask)` on standard instances.

    `problem` is "hp", "assembly" or "puzzle". Instances differ in size, so name those that fit a
    network. The best of `episodes` counts, by the true objective.
    """
    results = []
    names = [instances] if isinstance(instances, str) else instances
    for name in _kind(problem).standard_names() if names is None else names:
        instance = _kind(problem).standard(name, **options)
        env = GymEnv(instance)
        ends = [_play(env, policy) for _ in range(episodes)]
        objectives = [end["objective"] for end in ends if end["complete"]]
        best = (min if instance.minimise else max)(objectives, default=None)
        known = instance.best_known or 0.0
        gap = np.inf if best is None else best - known if instance.minimise else known - best
        results.append(Evaluation(name, best, known, instance.proven, gap))
    return results


for _name, _problem in PROBLEMS.items():
    gymnasium.register(
        f"bioopt/{_problem.__name__}-v0",
        entry_point=f"{__name__}:GymEnv",
        vector_entry_point=f"{__name__}:GymVectorEnv",
        kwargs={"problem": _name},
        # These wrappers would take as long as a step, and have nothing to catch.
        disable_env_checker=True,
        order_enforce=False,
    )
