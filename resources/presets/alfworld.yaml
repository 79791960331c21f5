name: alfworld
description: A short run of SmolLM2-135M on ALFWorld, against the untrained model. Downloads the games if it finds none.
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
  updates: 80
warmup:
  updates: 130
  batchSize: 1
critic:
  fitSegments: 40
  fitUpdates: 500
offline:
  updates: 4
  batchSize: 2
  learningRate: 3e-5
online:
  rounds: 1
  episodesPerRound: 3
  updatesPerRound: 3
  batchSize: 2
evaluation:
  stages: [untrained, online]
  tasks: 12
  validationTasks: 3
