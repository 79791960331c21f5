name: scienceworld
description: A short run of SmolLM2-135M on ScienceWorld's seven find and lifespan tasks, against the untrained model. Needs Java.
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
  episodes: 56
  mistakeRate: 0.1
agent:
  patience: 5
  maxPlannerTokens: 48
  maxExecutorTokens: 24
planner:
  updates: 56
warmup:
  updates: 70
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
  splits: [id]
  tasks: 14
  validationTasks: 3
