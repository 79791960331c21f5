name: smoke-study
description: Every method and ablation on a tiny random model, with no download. It checks the lab, and learns next to nothing.
grid:
  benchmarks: [smoke]
  variants:
    [
      react,
      reflexion,
      adapt,
      grpo,
      glider,
      multi2,
      only-rl,
      vanilla-iql,
      single,
      only-sft,
      rl-sft,
      shared-adapter,
      vanilla-awac,
      online-planner,
    ]
agent: { maxSteps: 3, maxPlannerTokens: 12, maxExecutorTokens: 12 }
planner: { updates: 4 }
warmup: { updates: 4 }
critic: { fitSegments: 8, fitUpdates: 10 }
offline: { updates: 2, plannerRollouts: 2 }
online: { rounds: 1 }
grpo: { groupSize: 2 }
prompting: { demonstrations: 1, trials: 2 }
evaluation: { splits: [ood], oracleSwap: true }
