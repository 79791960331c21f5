name: paper-sizes
description: The paper's study of backbone size on ScienceWorld, with three seeds.
grid:
  benchmarks: [scienceworld]
  models: [HuggingFaceTB/SmolLM2-135M-Instruct, HuggingFaceTB/SmolLM2-360M-Instruct]
  seeds: [0, 1, 2]
evaluation: { stages: [online], splits: [id, ood], tasks: 100 }
agent: { patience: 0 }
