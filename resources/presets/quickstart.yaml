name: quickstart
description: Trains SmolLM2-135M on TextCraft through all four stages, and tests it on goals that it never saw.
model: HuggingFaceTB/SmolLM2-135M-Instruct
benchmark:
  name: textcraft
data:
  episodes: 400
planner:
  updates: 400
warmup:
  updates: 120
offline:
  updates: 20
online:
  rounds: 2
  episodesPerRound: 10
  updatesPerRound: 8
evaluation:
  splits: [ood]
  tasks: 100
