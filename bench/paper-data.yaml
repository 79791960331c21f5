name: textcraft-paper-data
description: The paper's own TextCraft data and sub-goal rule, on SmolLM2-135M. Import the data as `paper` first.
benchmark:
  name: textcraft
  goals: published
  subgoals: paper
data:
  dataset: paper
  lengthBalance: 0
agent:
  patience: 10
  maxPlannerTokens: 80
  maxExecutorTokens: 40
optimizer:
  gradientFloor: 0.05
planner:
  updates: 130
warmup:
  updates: 250
  batchSize: 2
critic:
  fitSegments: 60
offline:
  updates: 8
  batchSize: 4
online:
  rounds: 1
  episodesPerRound: 6
  updatesPerRound: 6
  batchSize: 4
evaluation:
  stages: []
  validationTasks: 4
