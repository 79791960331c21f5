# npx multi2 run examples/courier.yaml
name: courier
description: Multi² on the example of a user's own environment
benchmark:
  name: module
  path: courier.mjs
  options: { parcels: 2 }
data: { episodes: 200 }
agent: { maxSteps: 16, maxSubgoalSteps: 4, maxPlannerTokens: 16, maxExecutorTokens: 16 }
planner: { updates: 120 }
warmup: { updates: 60 }
critic: { fitSegments: 150 }
online: { rounds: 1, updatesPerRound: 20 }
evaluation:
  stages: [untrained, warmup, offline, online]
  tasks: 30
  validationTasks: 10
