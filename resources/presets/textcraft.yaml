name: textcraft
description: Trains SmolLM2-135M on AgentTraj's TextCraft goals, and tests it on the paper's 200, seen and unseen apart.
benchmark:
  name: textcraft
  goals: published
  planning: reactive
data:
  episodes: 2800
  mistakeRate: 0.07
  variedShare: 0.7
agent:
  patience: 12
  groupAction: false
  abridge: true
  maxPlannerTokens: 500
optimizer:
  gradientFloor: 0.05
planner:
  updates: 1700
  wholeShare: 0.15
warmup:
  updates: 160
critic:
  fitSegments: 60
offline:
  updates: 8
  batchSize: 4
  learningRate: 1e-5
online:
  rounds: 1
  episodesPerRound: 6
  updatesPerRound: 6
  batchSize: 4
evaluation:
  stages: [online]
  splits: [id, ood]
  tasks: 200
  validationTasks: 4
