name: paper-mistral-7b
description: Mistral 7B v0.3 on TextCraft with the paper's adapters, rates and temperatures. It wants a GPU.
model: mistralai/Mistral-7B-Instruct-v0.3
precision: float16
lora: { targets: [v_proj] }
planner: { updates: 1000, batchSize: 4, learningRate: 1e-4 }
warmup: { updates: 500, batchSize: 8, learningRate: 1e-4 }
offline: { updates: 500, batchSize: 4, validateEvery: 100 }
online: { rounds: 10, batchSize: 4, alpha: 7 }
evaluation: { tasks: 200 }
