name: baselines-short
description: Each baseline on the real small model and every benchmark, for a few steps. It shows that they run, and measures nothing.
grid:
  benchmarks: [textcraft, alfworld, scienceworld]
  variants: [react, reflexion, adapt, grpo, glider]
data: { episodes: 4 }
agent: { maxSteps: 3, maxSubgoalSteps: 1, maxPlannerTokens: 32, maxExecutorTokens: 12 }
planner: { updates: 1 }
warmup: { updates: 1, batchSize: 1 }
critic: { fitSegments: 2, fitUpdates: 20 }
offline: { updates: 1, batchSize: 1, plannerRollouts: 1 }
online: { rounds: 1, episodesPerRound: 1, updatesPerRound: 1, batchSize: 1 }
grpo: { groupSize: 2, tasksPerRound: 1 }
prompting: { demonstrations: 1, trials: 2 }
evaluation: { stages: [online], splits: [validation], tasks: 1, validationTasks: 1 }
