# The real model through all four stages in about a minute, for bench/kills.ts.
model: HuggingFaceTB/SmolLM2-135M-Instruct
data: { episodes: 12 }
agent: { maxSteps: 4, maxSubgoalSteps: 2, maxPlannerTokens: 24, maxExecutorTokens: 16 }
optimizer: { gradientFloor: 0.05 }
planner: { updates: 2 }
warmup: { updates: 4, batchSize: 2 }
critic: { fitSegments: 4, fitUpdates: 20 }
offline: { updates: 2, batchSize: 2 }
online: { rounds: 1, episodesPerRound: 2, updatesPerRound: 2, batchSize: 2 }
evaluation: { stages: [online], splits: [validation], tasks: 3, validationTasks: 1 }
