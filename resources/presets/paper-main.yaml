name: paper-main
description: The paper's main table, with six methods on three benchmarks and three seeds.
grid:
  benchmarks: [scienceworld, alfworld, textcraft]
  variants: [react, reflexion, adapt, grpo, glider, multi2]
  seeds: [0, 1, 2]
evaluation: { stages: [offline, online], splits: [id, ood], tasks: 100 }
agent: { patience: 0, maxPlannerTokens: 400, maxExecutorTokens: 64 }
