name: scienceworld-short
description: The scienceworld preset with a small budget, against the untrained model.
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
  episodes: 28
  mistakeRate: 0.1
agent:
  patience: 5
  maxSteps: 20
  maxPlannerTokens: 48
  maxExecutorTokens: 24
planner:
  updates: 28
warmup:
  updates: 45
  batchSize: 1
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
