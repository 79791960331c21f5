name: paper-llama-8b
description: Llama-3.1 8B on TextCraft with the paper's adapters, rates and temperatures. It wants a GPU.
model: meta-llama/Llama-3.1-8B-Instruct
precision: float16
lora: { targets: [v_proj] }
planner: { updates: 1000, batchSize: 4, learningRate: 1e-4 }
warmup: { updates: 500, batchSize: 8, learningRate: 1e-4 }
offline: { updates: 500, batchSize: 4, validateEvery: 100 }
online: { rounds: 10, batchSize: 4, alpha: 7 }
evaluation: { tasks: 200 }
