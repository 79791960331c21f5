name: smoke
description: All four stages on a tiny random model, with no download. It checks the lab, and learns next to nothing.
model: tiny
benchmark:
  name: textcraft
lora:
  rank: 4
  alpha: 8
data:
  episodes: 12
agent:
  maxSteps: 4
  maxSubgoalSteps: 2
  maxPlannerTokens: 24
  maxExecutorTokens: 24
planner:
  updates: 12
  learningRate: 0.01
warmup:
  updates: 24
  learningRate: 0.01
critic:
  hiddenSize: 16
  fitSegments: 20
  fitUpdates: 50
offline:
  updates: 4
  batchSize: 3
  validateEvery: 2
online:
  rounds: 2
  episodesPerRound: 2
  updatesPerRound: 2
  batchSize: 4
evaluation:
  tasks: 4
  validationTasks: 2
