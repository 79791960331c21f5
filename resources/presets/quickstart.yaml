name: quickstart
description: Trains SmolLM2-135M on TextCraft through all four stages, and tests it on goals that it never saw.
model: HuggingFaceTB/SmolLM2-135M-Instruct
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
  splits: [ood]
  tasks: 100
  validationTasks: 8
