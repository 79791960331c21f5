"""Plays the original package for agreement.ts: reads {content, commands} a line, and writes what it saw."""

import json
import sys
import tempfile
import time

import textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler

for line in sys.stdin:
    request = json.loads(line)
    with tempfile.NamedTemporaryFile("w", suffix=".tw-pddl") as file:
        file.write(request["content"])
        file.flush()
        infos = textworld.EnvInfos(admissible_commands=True, won=True)
        env = textworld.start(file.name, infos, wrappers=[AlfredDemangler()])
        states = [env.reset()]
        start = time.perf_counter()
        states += [env.step(command)[0] for command in request["commands"]]
        milliseconds = 1000 * (time.perf_counter() - start)
        env.close()
    turns = [{"observation": s.feedback, "admissible": s.admissible_commands, "won": s.won} for s in states]
    print(json.dumps({"turns": turns, "milliseconds": milliseconds}), flush=True)
