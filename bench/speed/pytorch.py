"""transformers with PEFT as a contender. Usage: pytorch.py <model folder> <end token> cpu|gpu"""

import functools
import json
import resource
import sys
import time

import torch
import torch.nn.functional as F
import transformers
from peft import LoraConfig, PeftModel, get_peft_model
from torch.nn.utils.rnn import pad_sequence

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
FOLDER, EOS, ON_GPU = sys.argv[1], int(sys.argv[2]), sys.argv[3] == "gpu"
DEVICE = (ON_GPU and torch.accelerator.current_accelerator(check_available=True)) or torch.device("cpu")
torch.set_default_device(DEVICE)
model = optimizer = critic = critic_optimizer = settings = None


def backbone(dtype=torch.float32):
    return transformers.AutoModelForCausalLM.from_pretrained(FOLDER, dtype=dtype, attn_implementation="sdpa").to(DEVICE)


def faster_dtype():
    if DEVICE.type != "cpu":
        return "bfloat16"
    if ON_GPU:
        print("This PyTorch sees no GPU, and runs on the CPU: the ratios say nothing of the GPU.", file=sys.stderr)

    def seconds(dtype):
        x, w = torch.randn(256, 512, dtype=dtype), torch.randn(1024, 512, dtype=dtype)
        F.linear(x, w)
        started = time.perf_counter()
        for _ in range(3):
            F.linear(x, w)
        return time.perf_counter() - started

    return min(["float32", "bfloat16"], key=lambda name: seconds(getattr(torch, name)))


def prepare(experiment, dtype, adapter=None):
    global model, optimizer, critic, critic_optimizer, settings
    settings, lora, base = experiment, experiment["lora"], backbone(getattr(torch, dtype))
    config = LoraConfig(r=lora["rank"], lora_alpha=lora["alpha"], target_modules=lora["targets"])
    model = PeftModel.from_pretrained(base, adapter, is_trainable=True) if adapter else get_peft_model(base, config)
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=1e-5, fused=True)
    width, hidden = base.config.hidden_size, experiment["critic"]["hiddenSize"]
    head = lambda: torch.nn.Sequential(torch.nn.Linear(width, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, 1))
    critic = torch.nn.ModuleDict({"q": head(), "v": head()})
    critic_optimizer = torch.optim.AdamW(critic.parameters(), lr=1e-5)


def lay_out(turns):
    """One sequence for each run of turns that extend each other, padded on the right, and each turn's place."""
    sequences, places = [], []
    for turn in turns:
        if not sequences or turn["prompt"][: len(sequences[-1])] != sequences[-1]:
            sequences.append([])
        sequences[-1] = turn["prompt"] + turn["output"]
        places.append((len(sequences) - 1, len(turn["prompt"]), len(sequences[-1])))
    return pad_sequence([torch.tensor(s) for s in sequences], batch_first=True, padding_value=EOS), places


def read(turns):
    """Each turn's log π(output), with logits only under it, and its hidden states before and after the output."""
    ids, places = lay_out(turns)
    base = model.get_base_model()
    # Padding on the right needs no mask, which lets attention take its causal kernel.
    hidden = base.model(input_ids=ids, use_cache=False).last_hidden_state
    rows = torch.cat([torch.full((end - start,), row) for row, start, end in places])
    columns = torch.cat([torch.arange(start, end) for _, start, end in places])
    losses = F.cross_entropy(base.lm_head(hidden[rows, columns - 1]).float(), ids[rows, columns], reduction="none")
    logprobs = torch.stack([-part.sum() for part in losses.split([end - start for _, start, end in places])])
    row, start, end = torch.tensor(places).T
    features = hidden.detach().float()
    return logprobs, features[row, start - 1], features[row, end - 1]


def descend(loss):
    loss.backward()
    torch.nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], 1.0)
    optimizer.step()
    optimizer.zero_grad()


def imitate(rows):
    turns = [turn for row in rows for turn in row]
    descend(-read(turns)[0].sum() / sum(len(turn["output"]) for turn in turns))


def imitate_as_paper(rows):
    """The usual way: an attention mask, labels, and logits at every position."""
    ids, places = lay_out([turn for row in rows for turn in row])
    labels, mask = torch.full_like(ids, -100), torch.zeros_like(ids)
    for row, start, end in places:
        labels[row, start:end], mask[row, :end] = ids[row, start:end], 1
    descend(model(input_ids=ids, attention_mask=mask, labels=labels, use_cache=False).loss)


def reinforce(rows):
    """The lab's offline update. Rewards are constant, and the critic is its own target: neither changes the time."""
    turns = [turn for row in rows for turn in row]
    prompts = [torch.tensor(turn["prompt"]) for turn in turns]
    left = functools.partial(pad_sequence, batch_first=True, padding_side="left")
    ids, mask = left(prompts, padding_value=EOS), left([torch.ones_like(prompt) for prompt in prompts])
    with torch.inference_mode():
        written = model.generate(
            input_ids=ids, attention_mask=mask, do_sample=True, top_k=0, eos_token_id=EOS, pad_token_id=EOS,
            max_new_tokens=settings["agent"]["maxExecutorTokens"],
        )[:, ids.shape[1] :].tolist()
    outputs = [tokens[: tokens.index(EOS) + 1] if EOS in tokens else tokens for tokens in written]
    sources = [index for index, turn in enumerate(turns) if outputs[index] != turn["output"]]

    logprobs, before, after = read(turns)
    q, v = critic["q"](after)[:, 0], critic["v"](before)[:, 0]
    gap, expectile = q.detach() - v, settings["critic"]["expectile"]
    returns = 1 + settings["critic"]["gamma"] * v.detach().roll(-1)
    (F.mse_loss(q, returns) + (torch.where(gap < 0, 1 - expectile, expectile) * gap**2).mean()).backward()
    critic_optimizer.step()
    critic_optimizer.zero_grad()

    loss = -((settings["offline"]["beta"] * gap.detach()).exp().clamp(max=20) * logprobs).sum()
    if sources:
        sampled, _, reached = read([{"prompt": turns[index]["prompt"], "output": outputs[index]} for index in sources])
        gain = (critic["q"](reached)[:, 0] - q[sources]).detach()
        loss = loss - ((settings["offline"]["lambda"] * gain).clamp(-1, 1) * sampled).sum()
    descend(loss / sum(len(turn["output"]) for turn in turns))


@functools.cache
def merged(adapter, dtype):
    base = backbone(getattr(torch, dtype))
    return (PeftModel.from_pretrained(base, adapter).merge_and_unload() if adapter else base).eval()


def generate(call, dtype):
    ids = torch.tensor([call["prompt"]])
    with torch.inference_mode():
        written = merged(call.get("adapter"), dtype).generate(
            input_ids=ids, attention_mask=torch.ones_like(ids), do_sample=False,
            max_new_tokens=len(call["output"]), eos_token_id=EOS, pad_token_id=EOS,
        )
    return written[0, ids.shape[1] :].tolist()


def save_merged(adapter, folder):
    merged(adapter, "float32").save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(FOLDER).save_pretrained(folder)


for line in sys.stdin:
    job, *parameters = json.loads(line)
    started = time.perf_counter()
    result = globals()[job](*parameters)
    if DEVICE.type != "cpu":
        torch.accelerator.synchronize()
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"result": result, "seconds": seconds, "peakBytes": peak}), flush=True)
