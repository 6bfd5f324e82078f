"""Greedy decoding and start-up against transformers. Downloads GPT-2 and SmolLM2-135M.

Run all of it, or one part: `python tests/benchmarks/decoding.py speed --against ../other`.
"""

import argparse
import importlib
import os
import subprocess
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from unittest import mock

import torch
import transformers
from paired import in_turns, ratio

import attention.torch
from attention.torch import linear, row_dots

GPT2, SMOLLM2 = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M"
PROMPT, FIRST_TOKEN = "one, two, three,", b"four"
SCRIPT = """
import sys, torch
from transformers import AutoModelForCausalLM, AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1], local_files_only=True)
model = AutoModelForCausalLM.from_pretrained(
    sys.argv[1], dtype=torch.float32, local_files_only=True
)
ids = model.generate(**tokenizer(sys.argv[2], return_tensors="pt"), max_new_tokens=1)
print(tokenizer.decode(ids[0]), flush=True)
"""


def import_other(checkout):
    """Return another checkout's `attention.torch`, to run in this process beside our own."""

    def take_out():
        names = [name for name in sys.modules if name.partition(".")[0] == "attention"]
        return {name: sys.modules.pop(name) for name in names}

    ours = take_out()
    with mock.patch.object(sys, "path", [str(checkout / "src"), *sys.path]):
        other = importlib.import_module("attention.torch")
    take_out()
    sys.modules.update(ours)
    assert Path(other.__file__).is_relative_to(checkout / "src")
    return other


def switched(patch, decode):
    """Decode without the way that linear.py chooses on this processor."""
    with patch:
        return decode()


def speed(name, args):
    packages = {"": attention.torch}
    if args.against:
        packages["other "] = import_other(args.against)
    theirs = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    theirs.generation_config.eos_token_id = None
    ids = torch.tensor([transformers.AutoTokenizer.from_pretrained(name).encode(PROMPT)])
    rivals = {
        "transformers": partial(theirs.generate, ids, max_new_tokens=args.tokens, do_sample=False)
    }
    for dtype in ("float32", "bfloat16", "float16"):
        for prefix, package in packages.items():
            model, _ = package.load_pretrained(name, dtype=getattr(torch, dtype))
            rivals[prefix + dtype] = partial(
                package.generate, model, ids, args.tokens, temperature=0
            )
    patch = mock.patch.multiple(linear, ROW_BLOCKS=False, FAR_ROWS=False)
    rivals["float32 by F.linear"] = partial(switched, patch, rivals["float32"])
    patch = mock.patch.dict(row_dots.ROUTINES, clear=True)
    rivals["bfloat16 by F.linear"] = partial(switched, patch, rivals["bfloat16"])
    assert torch.equal(rivals["transformers"](), rivals["float32"]())
    times = in_turns(rivals, args.rounds or 3)
    print(f"{name}: tokens a second, and times those of transformers in float32")
    for rival, found in times.items():
        line = f"  {rival:21}{args.tokens / median(found):6.1f}"
        line += f"{ratio(times, 'transformers', rival):7.2f}"
        if (other := f"other {rival.split()[0]}") in times:
            line += f"{ratio(times, other, rival):7.2f} times the other checkout's"
        print(line, flush=True)


def small(args):
    """Models of a lesson's size, whose time is Python's and not the products'."""
    if not args.against:
        print("small: left out, as it needs --against")
        return
    packages = {"ours": attention.torch, "other": import_other(args.against)}
    print("Small models: 100 sampled tokens, times the other checkout's speed")
    sizes = [(32, 2, "learned"), (64, 2, "rope"), (128, 4, "learned")]
    for dtype, (d_model, layers, positions) in product((torch.float32, torch.bfloat16), sizes):
        line = f"  {dtype}, d_model {d_model:3}, {layers} layers:"
        for batch, hooked in [(1, False), (16, False), (1, True)]:
            rivals = {}
            for key, package in packages.items():
                config = package.GPTConfig(300, 128, d_model, 4, layers, positions=positions)
                model, ids = package.GPT(config).eval(), torch.ones(batch, 4, dtype=torch.long)
                for layer in model.layers if hooked else ():
                    layer.register_forward_hook(lambda *_: None)
                rivals[key] = partial(package.generate, model.to(dtype), ids, 100, seed=0)
            label = "with hooks" if hooked else f"batch {batch}"
            line += f"  {label} {ratio(in_turns(rivals, 31), 'other', 'ours'):.2f}"
        print(line, flush=True)


def seconds_to_first_token(launch):
    begin, seen = time.perf_counter(), b""
    with launch(stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while FIRST_TOKEN not in seen:
            chunk = process.stdout.read1()
            assert chunk, f"{process.args} printed only {seen}"
            seen += chunk
        elapsed = time.perf_counter() - begin
        process.communicate()
    return elapsed


def start(name, args):
    transformers.AutoTokenizer.from_pretrained(name)  # The script then needs no network.
    rivals = {
        "transformers": partial(subprocess.Popen, [sys.executable, "-c", SCRIPT, name, PROMPT])
    }
    command = [sys.executable, "-m", "attention", "generate", name, PROMPT]
    command += ["--temperature=0", "--tokens=1"]
    rivals["attention"] = partial(subprocess.Popen, command)
    if args.against:
        env = os.environ | {"PYTHONPATH": str(args.against / "src")}
        rivals["other"] = partial(subprocess.Popen, command, env=env)
    times = in_turns(rivals, args.rounds or 3, measure=seconds_to_first_token)
    print(f"{name}: seconds from start to first token, and share of transformers'")
    for rival, found in times.items():
        print(f"  {rival:13}{median(found):6.2f}{ratio(times, rival, 'transformers'):7.2f}")


def checkout_folder(text):
    if not (Path(text) / "src/attention/torch").is_dir():
        raise argparse.ArgumentTypeError(f"{text} holds no src/attention/torch")
    return Path(text).resolve()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["speed", "start", "small"])
    parser.add_argument(
        "--against", type=checkout_folder, help="another checkout, to time beside this"
    )
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--tokens", type=int, default=24)
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print(f"torch {torch.__version__}, transformers {transformers.__version__}, ", end="")
    print(f"{torch.get_num_threads()} threads")
    for part in (speed, start):
        for model_name in (SMOLLM2, GPT2) if args.part in (None, part.__name__) else ():
            part(model_name, args)
    if args.part in (None, "small"):
        small(args)
