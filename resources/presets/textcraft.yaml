name: textcraft
description: The quickstart's training on TextCraft, tested on seen goals as well as unseen ones.
benchmark:
  name: textcraft
data:
  episodes: 480
agent:
  patience: 4
planner:
  updates: 480
  wholeShare: 0.25
warmup:
  updates: 75
critic:
  fitSegments: 140
offline:
  updates: 10
  batchSize: 4
online:
  rounds: 1
  episodesPerRound: 8
  updatesPerRound: 8
  batchSize: 4
evaluation:
  splits: [id, ood]
  tasks: 100
  validationTasks: 12
