name: paper-qwen-3b
description: Qwen-2.5 3B on TextCraft with the paper's adapters, rates and temperatures. It wants a GPU.
model: Qwen/Qwen2.5-3B-Instruct
precision: float16
lora: { targets: [v_proj] }
planner: { updates: 1000, batchSize: 4, learningRate: 1e-4 }
warmup: { updates: 500, batchSize: 8, learningRate: 1e-4 }
offline: { updates: 500, batchSize: 4, validateEvery: 100 }
online: { rounds: 10, batchSize: 4, alpha: 7 }
evaluation: { tasks: 200 }
