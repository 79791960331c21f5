name: alfworld-short
description: A few minutes of training on ALFWorld, against the untrained model.
benchmark:
  name: alfworld
  download: true
data:
  episodes: 200
  mistakeRate: 0.08
  lengthBalance: 0
agent:
  patience: 5
  maxPlannerTokens: 80
  maxExecutorTokens: 24
planner:
  updates: 65
warmup:
  updates: 110
  batchSize: 1
critic:
  fitSegments: 20
  fitUpdates: 500
offline:
  updates: 2
  batchSize: 2
  learningRate: 3e-5
online:
  rounds: 1
  episodesPerRound: 2
  updatesPerRound: 2
  batchSize: 2
evaluation:
  stages: [untrained, online]
  splits: [id]
  tasks: 16
  validationTasks: 1
