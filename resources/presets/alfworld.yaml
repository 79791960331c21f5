name: alfworld
description: Trains SmolLM2-135M on ALFWorld, and tests it in seen and unseen rooms. Downloads the games if it finds none.
benchmark:
  name: alfworld
  download: true
data:
  episodes: 300
  mistakeRate: 0.08
  lengthBalance: 0
agent:
  patience: 5
  maxPlannerTokens: 80
  maxExecutorTokens: 24
planner:
  updates: 300
warmup:
  updates: 400
  batchSize: 1
critic:
  fitSegments: 150
offline:
  updates: 20
  batchSize: 2
  learningRate: 3e-5
online:
  rounds: 2
  episodesPerRound: 10
  updatesPerRound: 10
  batchSize: 2
evaluation:
  validationTasks: 14
