name: scienceworld
description: Trains SmolLM2-135M on ScienceWorld's seven find and lifespan tasks, and tests it on those and on the other 23. Needs Java.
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
  episodes: 300
  mistakeRate: 0.1
agent:
  patience: 5
  maxPlannerTokens: 48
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
