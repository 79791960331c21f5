# The least that goes through all four stages.
model: tiny
lora: { rank: 2, alpha: 4 }
data: { episodes: 4 }
agent: { maxSteps: 2, maxSubgoalSteps: 2, maxPlannerTokens: 8, maxExecutorTokens: 8 }
planner: { updates: 2, learningRate: 0.01 }
warmup: { updates: 2, learningRate: 1e-2 }
critic: { hiddenSize: 4, fitSegments: 6, fitUpdates: 4 }
offline: { updates: 2, batchSize: 2 }
online: { rounds: 1, episodesPerRound: 2, updatesPerRound: 2, batchSize: 2 }
evaluation: { splits: [ood], tasks: 2, validationTasks: 1 }
