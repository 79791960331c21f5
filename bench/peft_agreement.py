"""Scores the lines that `multi2 logprobs` reads with transformers and PEFT too, and prints the largest difference.

Usage: python bench/peft_agreement.py <model> <adapter folder> < pairs.jsonl
"""

import json
import pathlib
import subprocess
import sys

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

name, adapter = sys.argv[1:]
lines = sys.stdin.read()
cli = pathlib.Path(__file__).parent.parent / "out/main/cli.js"
ours = subprocess.check_output(["node", cli, "logprobs", "--model", name, "--adapter", adapter], input=lines, text=True)

tokenizer = AutoTokenizer.from_pretrained(name)
model = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32), adapter).eval()
for line, scored in zip(lines.splitlines(), ours.splitlines(), strict=True):
    pair, logprobs = json.loads(line), torch.tensor(json.loads(scored)["logprobs"])
    prompt, completion = (tokenizer.encode(pair[part], add_special_tokens=False) for part in ("prompt", "completion"))
    with torch.no_grad():
        logits = model(torch.tensor([prompt + completion])).logits[0, len(prompt) - 1 : -1]
    theirs = logits.log_softmax(-1)[range(len(completion)), completion]
    print(f"{len(completion)} tokens, log-probability {theirs.sum():.3f}, largest difference {(theirs - logprobs).abs().max():.1e}")
