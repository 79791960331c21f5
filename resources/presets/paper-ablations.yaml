name: paper-ablations
description: The paper's ablations on ScienceWorld, with three seeds.
grid:
  benchmarks: [scienceworld]
  variants: [multi2, only-rl, vanilla-iql, single, only-sft, rl-sft, shared-adapter, vanilla-awac, online-planner]
  seeds: [0, 1, 2]
evaluation: { stages: [online], splits: [id, ood], tasks: 100 }
agent: { patience: 0 }
