name: textcraft
description: The quickstart's training on TextCraft, tested on seen goals as well as unseen ones.
benchmark:
  name: textcraft
data:
  episodes: 450
agent:
  patience: 3
  maxPlannerTokens: 320
optimizer:
  gradientFloor: 0.05
planner:
  updates: 450
  wholeShare: 0.3
warmup:
  updates: 75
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
  splits: [id, ood]
  tasks: 100
  validationTasks: 8
