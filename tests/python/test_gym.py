"""The Gymnasium environments."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import bioopt as bo
import bioopt.gym

CASES = [
    ("HP", {"sequence": "HPHPPHHPHPPHPHHPPHPH"}),
    ("HP", {"generator": {"length": 12}, "lattice": "cubic"}),
    ("HP", {}),
    ("Assembly", {"reads": ["GGTT", "AACC", "CCGG"]}),
    ("Assembly", {"generator": (60, 8, 15)}),
    ("Assembly", {}),
    ("Puzzle", {"sequences": ["AC", "C"], "guides": ["A", "C", "G"], "tokens": 2}),
    ("Puzzle", {"generator": (4, 4, 7, 3)}),
    ("Puzzle", {}),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "keywords"), CASES)
def test_check_env_passes(name, keywords):
    check_env(gymnasium.make(f"bioopt/{name}-v0", **keywords).unwrapped)


@pytest.mark.parametrize(("name", "keywords"), [c for c in CASES if "generator" not in c[1]])
def test_the_native_vector_environment_acts_as_gymnasiums(name, keywords):
    native = gymnasium.make_vec(f"bioopt/{name}-v0", 4, **keywords)
    plain = gymnasium.make_vec(f"bioopt/{name}-v0", 4, vectorization_mode="sync", **keywords)
    assert isinstance(native, bioopt.gym.GymVectorEnv)
    assert native.metadata["autoreset_mode"] == plain.metadata["autoreset_mode"]
    np.testing.assert_array_equal(native.reset(seed=1)[0], plain.reset(seed=1)[0])
    native.action_space.seed(0)
    for step in range(300):
        actions = native.batch.sample() if step % 25 else native.action_space.sample()
        *ours, info = native.step(actions)
        *theirs, expected = plain.step(actions)
        for mine, other in zip(ours, theirs, strict=True):
            np.testing.assert_array_equal(mine, other)
        for key in [key for key in expected if not key.startswith("_")]:
            given = expected[f"_{key}"]
            np.testing.assert_array_equal(info[key][given], expected[key][given])


def test_an_illegal_action_ends_the_episode_and_never_pays():
    env = gymnasium.make("bioopt/Assembly-v0", reads=["AACC", "CCGG", "GGTT"], illegal_penalty=5)
    env.reset()
    rewards = [env.step(0)[1], env.step(1)[1]]
    assert list(env.unwrapped.action_masks()) == [False, False, True]
    _, reward, terminated, _, info = env.step(1)
    assert (terminated, info["illegal"], info["complete"]) == (True, True, False)
    assert sum(rewards) + reward == -5


def test_a_seed_decides_a_generators_instances_and_a_copy_goes_its_own_way():
    env = gymnasium.make("bioopt/HP-v0", generator=[30], render_mode="ansi")
    first, second = env.reset(seed=3)[0], env.reset()[0]
    assert not np.array_equal(first, second)
    np.testing.assert_array_equal(env.reset(seed=3)[0], first)
    env.step(1)
    twin = copy.deepcopy(env)
    assert twin.render() == env.render()
    twin.step(1)
    assert twin.render() != env.render()
    np.testing.assert_array_equal(twin.reset()[0], second)


def test_evaluate_gives_the_gap_to_the_optimum():
    def straight_on(_observation, _mask):
        return 1

    results = bioopt.gym.evaluate(straight_on, "hp", ["paper01", "2D36"])
    assert [(r.objective, r.best_known, r.gap) for r in results] == [(0, -2, 2), (0, -14, 14)]

    name = bo.Assembly.standard_names()[0]
    best = iter(bo.learn(bo.Assembly.standard(name)).best.actions)
    assert bioopt.gym.evaluate(lambda *_: next(best), "assembly", [name])[0].gap == 0
    assert {r.gap for r in bioopt.gym.evaluate(lambda *_: 0, "assembly")} == {np.inf}


def test_keywords_that_conflict_or_are_misspelt_are_named():
    with pytest.raises(ValueError, match="only one of sequence, instance and generator"):
        gymnasium.make("bioopt/HP-v0", sequence="HPPH", instance="2D20")
    with pytest.raises(ValueError, match="nearest is lattice"):
        gymnasium.make("bioopt/HP-v0", latice="cubic")


def test_the_learners_play_the_environment_inside():
    assert bo.learn(gymnasium.make("bioopt/HP-v0", instance="paper04")).best.objective == -6


def test_a_copy_of_an_episode_that_ended_illegally_is_over():
    env = gymnasium.make("bioopt/HP-v0")
    env.reset()
    env.step(99)
    assert copy.deepcopy(env).step(1)[2]
