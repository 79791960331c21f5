name: scienceworld
description: Trains SmolLM2-135M on the training variations of ScienceWorld's 30 tasks, and tests it on unseen variations. Needs Java.
benchmark:
  name: scienceworld
data:
  episodes: 425
  mistakeRate: 0.04
  lengthBalance: 0.25
agent:
  patience: 10
  groupAction: false
  abridge: true
  maxPlannerTokens: 64
  maxExecutorTokens: 32
optimizer:
  gradientFloor: 0.05
planner:
  updates: 850
warmup:
  updates: 260
critic:
  fitSegments: 120
offline:
  updates: 8
  batchSize: 4
online:
  rounds: 1
  episodesPerRound: 6
  updatesPerRound: 6
  batchSize: 4
evaluation:
  stages: [online]
  tasks: 201
  validationTasks: 6
