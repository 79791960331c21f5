name: claims
description: Tests the paper's claims on ALFWorld, with six methods, every ablation and three seeds. The executor's warm-up is short, so that RL has room to help.
grid:
  benchmarks: [alfworld]
  variants:
    - name: Multi²
      set: { evaluation.stages: [warmup, offline, online], evaluation.oracleSwap: true, evaluation.validationTasks: 8 }
    - single
    - grpo
    - glider
    - react
    - { name: Reflexion, method: reflexion, set: { prompting.trials: 2 } }
    - adapt
    - only-rl
    - vanilla-iql
    - only-sft
    - rl-sft
    - shared-adapter
    - vanilla-awac
    - online-planner
  seeds: [0, 1, 2]
data: { episodes: 200 }
agent: { patience: 5 }
planner: { updates: 100 }
warmup: { updates: 60 }
offline: { updates: 12, learningRate: 2e-4, validateEvery: 12, plannerRollouts: 6 }
online: { rounds: 2, episodesPerRound: 4, updatesPerRound: 3, learningRate: 1e-4 }
grpo: { tasksPerRound: 1, groupSize: 4 }
evaluation: { splits: [id], tasks: 30, validationTasks: 0 }
