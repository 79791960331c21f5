name: scienceworld-short
description: The scienceworld preset on its find and lifespan tasks with a small budget, against the untrained model.
benchmark:
  name: scienceworld
  trainTasks:
    - find-animal
    - find-living-thing
    - find-non-living-thing
    - find-plant
    - lifespan-longest-lived
    - lifespan-longest-lived-then-shortest-lived
    - lifespan-shortest-lived
data:
  episodes: 70
  mistakeRate: 0.04
  lengthBalance: 0.25
agent:
  patience: 6
  maxSteps: 25
  groupAction: false
  abridge: true
  maxPlannerTokens: 64
  maxExecutorTokens: 32
optimizer:
  gradientFloor: 0.05
planner:
  updates: 70
warmup:
  updates: 50
  batchSize: 2
critic:
  fitSegments: 15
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
  tasks: 7
  validationTasks: 1
