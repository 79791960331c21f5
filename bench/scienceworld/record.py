"""Plays the gold path of one variation of each task through the original package, and prints a JSON line for each."""

import json
import sys

from scienceworld import ScienceWorldEnv

MAX_MOVES = 1000

variation = int(sys.argv[1]) if len(sys.argv) > 1 else 0
env = ScienceWorldEnv(envStepLimit=MAX_MOVES)
for name in env.get_task_names():
    env.load(name, variation, "", generateGoldPath=True)
    gold = env.get_gold_action_sequence()
    env.load(name, variation, "")
    first, _ = env.reset()
    steps = []
    for command in gold:
        observation, _, done, info = env.step(command)
        steps.append({"command": command, "observation": observation, "score": info["score"], "done": done})
        if done:
            break
    episode = {"id": f"{name}:{variation}", "task": env.get_task_description(), "observation": first, "steps": steps}
    print(json.dumps(episode), flush=True)
