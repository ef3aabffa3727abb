"""Trains sb3-contrib's MaskablePPO to fold a standard chain, and gives its gap to the optimum.

pip install sb3-contrib ".[gym]"
python3 maskable_ppo.py [STEPS]
"""

import sys
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import bioopt.gym

INSTANCE = "paper04"
steps = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000

envs = make_vec_env(bioopt.gym.GymEnv, 8, env_kwargs={"problem": "hp", "instance": INSTANCE})
model = MaskablePPO("MlpPolicy", envs, n_steps=128, ent_coef=0.02, seed=0)


def agent(observation: Any, mask: Any) -> int:
    return int(model.predict(observation, action_masks=mask, deterministic=True)[0])


print("Before:", *bioopt.gym.evaluate(agent, "hp", [INSTANCE]))
model.learn(steps)
print("After: ", *bioopt.gym.evaluate(agent, "hp", [INSTANCE]))
