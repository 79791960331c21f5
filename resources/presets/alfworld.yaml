name: alfworld
description: Trains SmolLM2-135M on ALFWorld, and tests it in seen and unseen rooms. Downloads the games if it finds none.
benchmark:
  name: alfworld
  download: true
data:
  episodes: 500
  mistakeRate: 0.06
  lengthBalance: 0
agent:
  patience: 8
  maxSubgoalSteps: 50
  abridge: true
  maxPlannerTokens: 120
  maxExecutorTokens: 24
optimizer:
  gradientFloor: 0.05
planner:
  updates: 250
warmup:
  updates: 450
  batchSize: 2
critic:
  fitSegments: 60
offline:
  updates: 8
  batchSize: 4
  learningRate: 3e-5
online:
  rounds: 1
  episodesPerRound: 6
  updatesPerRound: 6
  batchSize: 4
evaluation:
  stages: [online]
  tasks: 140
  validationTasks: 4
