name: scale
description: A tiny model, so that the lab's own work on a dataset and on episodes shows.
model: tiny
data: { episodes: 450 }
agent: { maxSteps: 3, maxPlannerTokens: 8, maxExecutorTokens: 8 }
planner: { updates: 20 }
warmup: { updates: 20 }
critic: { fitSegments: 20, fitUpdates: 20 }
offline: { updates: 2 }
online: { rounds: 1, episodesPerRound: 2, updatesPerRound: 2 }
evaluation: { stages: [online], splits: [train], tasks: 100, validationTasks: 2 }
