"""Environments and learners from Python."""

import gc
import pickle
import threading

import gymnasium
import numpy as np
import pytest

import bioopt as bo

CHAIN = "HPHPPHHPHPPHPHHPPHPH"


def test_an_episode_steps_and_refuses():
    episode = bo.Episode(bo.HP("HPPH"))
    with pytest.raises(bo.errors.ActionError, match="action 7 is illegal"):
        episode.step(7)
    ends = []
    for first in episode.legal_actions:
        halfway = episode.copy()
        halfway.step(first)
        ends += [bo.Episode(episode.env, [first, last]) for last in halfway.legal_actions]
    assert sorted(end.objective for end in ends) == [-1, 0, 0, 0, 0]
    best = min(ends, key=lambda end: end.objective)
    assert (best.done, best.complete, best.total_reward) == (True, True, 1)
    assert np.abs(best.solution["coordinates"][3]).sum() == 1
    assert episode.actions == []


def test_each_problem_is_built_from_values():
    assembly = bo.Assembly(["GGTT", "aacc", "CCGG"], genome="AACCGGTT")
    assert (assembly.reads[1], assembly.overlap(1, 2)) == ("AACC", 2)
    assert bo.learn(assembly).best.solution["sequence"] == "AACCGGTT"
    puzzle = bo.Puzzle(["AC", "C"], ["A", "C"], tokens=1)
    assert puzzle.score(["AC", "-C"]) == pytest.approx(3.3)
    assert bo.learn(puzzle).best.solution["solution"] == ["AC", "-C"]
    assert bo.HP("MKVL", hydrophobic="MVL").sequence == "HPHH"
    with pytest.raises(TypeError, match="list of strings"):
        bo.Assembly("reads.fa")


@pytest.mark.parametrize("learner", ["qlearning", "ga", "nrpa", "beam"])
def test_a_lesson_is_the_commands(bioopt, learner):
    expected = bioopt.json(
        "learn", "hp", CHAIN, "--learner", learner, "--episodes", 300, "--seed", 4
    )
    lesson = bo.learn(bo.HP(CHAIN), learner=learner, episodes=300, seed=4, threads=0)
    assert lesson.details == expected
    assert lesson.best.objective == expected["energy"]
    assert list(lesson.curve.episodes) == [point["episodes"] for point in expected["curve"]]
    assert pickle.loads(pickle.dumps(lesson)).best.solution == lesson.best.solution


def test_a_learner_can_be_extended_and_its_policy_kept(tmp_path):
    env = bo.HP(CHAIN)
    learner = bo.LearnRun(env, learner="qlearning", episodes=100).finish()
    lesson = learner.extend(episodes=400).finish().result()
    assert lesson.steps == bo.learn(env, learner="qlearning", episodes=500).steps
    learner.policy().save(tmp_path / "policy")
    policy = pickle.loads(pickle.dumps(bo.Policy.read(tmp_path / "policy")))
    assert policy.play(env).actions == lesson.greedy.actions
    assert policy.act(bo.Episode(env)) == lesson.greedy.actions[0]


@pytest.mark.parametrize(
    "generator",
    [
        lambda: bo.HP.generator(12),
        lambda: bo.Assembly.generator(60, 8, 15),
        lambda: bo.Puzzle.generator(4, 4, 7, 3),
    ],
)
def test_a_batch_of_a_generator_agrees_with_single_episodes(generator):
    batch = bo.Batch(pickle.loads(pickle.dumps(generator())), 3)
    for _ in range(30):
        singles = [pickle.loads(pickle.dumps(batch.episode(i))) for i in range(3)]
        actions = batch.sample()
        rewards, flags = batch.step(actions)
        observations, masks, objectives = batch.observe()
        for i in np.flatnonzero(~flags & bo.Batch.RESET):
            assert singles[i].step(actions[i]) == rewards[i]
            assert singles[i].objective == objectives[i]
            np.testing.assert_array_equal(singles[i].observe(), observations[i])
            np.testing.assert_array_equal(singles[i].legal_actions, np.flatnonzero(masks[i]))


def test_a_batch_checks_its_actions():
    batch = bo.Batch(bo.HP(CHAIN), 2)
    with pytest.raises(ValueError, match="shape"):
        batch.step([1])
    with pytest.raises(TypeError):
        batch.step([1.5, 1])
    with pytest.raises(bo.errors.ActionError, match="slot 1"):
        batch.step([1, 2**32 + 1])


def test_learners_solve_gymnasiums_own_environments():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    assert bo.learn(lake, episodes=2000, epsilon=0.9).greedy.objective == 1
    cliff = bo.from_gymnasium(gymnasium.make("CliffWalking-v1"), deterministic=True, max_steps=200)
    gc.collect()
    assert bo.learn(cliff, episodes=500).greedy.objective == -13


def test_dqn_solves_a_gymnasium_environment_and_needs_its_observation():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    assert bo.learn(lake, learner="dqn", steps=20_000, epsilon=0.5, gamma=0.9).greedy.objective == 1
    with pytest.raises(bo.errors.OptionError, match="Picky has none"):
        bo.learn(Picky(), learner="dqn")


def test_a_network_is_trained_on_a_generator_and_plays_another_chain():
    learner = bo.LearnRun(bo.HP.generator(12), learner="dqn", episodes=300).finish()
    policy = pickle.loads(pickle.dumps(learner.policy()))
    greedy = learner.result().greedy
    assert policy.play(greedy.env).actions == greedy.actions
    assert (
        bo.learn(bo.HP(CHAIN), policy, episodes=1).best.actions == policy.play(bo.HP(CHAIN)).actions
    )


class Picky:
    """Pays for each action that equals its step's number. Action 0 is masked after the start."""

    action_space = gymnasium.spaces.Discrete(3)

    def __init__(self, fail_at=None):
        self.calls, self.fail_at = 0, fail_at

    def reset(self, seed):
        self.time = 0
        return 0, {}

    def step(self, action):
        self.calls += 1
        assert action > 0 or self.time == 0
        if self.calls == self.fail_at:
            raise LookupError("mine")
        self.time += 1
        return self.time, action == self.time - 1, self.time == 3, False, {"action_mask": [0, 1, 1]}


def test_a_python_environments_exception_arrives_and_the_run_goes_on():
    learner = bo.LearnRun(
        bo.from_gymnasium(Picky(fail_at=5), deterministic=True), learner="pruning"
    )
    with pytest.raises(LookupError, match="mine"):
        learner.finish()
    lesson = learner.finish().result()
    assert (lesson.best.actions, lesson.episodes, lesson.proven_optimal) == ([0, 1, 2], 12, True)
    with pytest.raises(ValueError, match="needs an environment that is deterministic"):
        bo.learn(Picky(), learner="ga")


def test_a_python_environment_plays_one_episode_at_a_time():
    env = bo.from_gymnasium(Picky())
    first, _ = bo.Episode(env), bo.Episode(env)
    with pytest.raises(bo.errors.StateError, match="one episode at a time"):
        first.step(0)


def test_a_wrappers_masks_and_any_observation_are_used():
    class Leftward(gymnasium.ObservationWrapper):
        def action_masks(self):
            return [True, False, False, False]

        def observation(self, cell):
            return cell, {"more": np.zeros(2)}

    lesson = bo.learn(Leftward(gymnasium.make("FrozenLake-v1", is_slippery=False)), episodes=3)
    assert set(lesson.best.actions) == {0}


def test_another_thread_can_watch_a_learner():
    learner = bo.LearnRun(
        bo.HP.standard("2D64"), learner="qlearning", time_limit=600, memory="200M"
    )
    learner.advance(0)
    worker = threading.Thread(target=learner.finish)
    worker.start()
    for _ in range(5):
        assert learner.policy().play(learner.env).objective >= learner.result().best.objective
    learner.cancel()
    worker.join()
