import os
import subprocess
import sys

import pytest
import torch

from attention import errors
from attention.cli import main
from attention.prompting import models
from attention.torch import GPT, GPTConfig, Tokenizer
from tests.attention.tokenizer_files import byte_fallback, write
from tests.attention.training.support import FIXTURE, run


@pytest.fixture
def generate(capsys):
    def generate(prompt, *options, model=FIXTURE):
        assert run("generate", model, prompt, "--tokens", 30, *options) == 0
        printed, notes = capsys.readouterr()
        assert printed.startswith(prompt)
        return printed[len(prompt) : -1], notes

    return generate


@pytest.mark.parametrize("mark", "'‘’ʻʼ`´")
def test_any_apostrophe_works(generate, mark):
    text, notes = generate(f"anor o{mark}", "--temperature", 0)
    assert text.startswith("rik")
    assert ("apostrophe" in notes) == (mark != "'")
    assert "never saw" not in notes


@pytest.mark.parametrize(
    ("prompt", "note"), [("", "empty"), ("anor " * 20, "100 tokens.*last 64"), ("Я🙂", "'Я' '🙂'")]
)
def test_an_odd_prompt_works_and_is_remarked_on(generate, prompt, note):
    text, notes = generate(prompt, "--temperature", 100)
    assert len(text) == 30
    assert all(part in notes for part in note.split(".*"))


def test_a_seed_repeats_and_no_seed_does_not(generate):
    hot = ("anor", "--temperature", 5)
    assert generate(*hot, "--seed", 1) == generate(*hot, "--seed", 1) != generate(*hot, "--seed", 2)
    assert generate(*hot) != generate(*hot)


@pytest.mark.parametrize("option", ["--top-k=1", "--top-p=0.01"])
def test_the_narrowest_sampling_is_greedy(generate, option):
    assert generate("bo", option) == generate("bo", "--temperature=0")


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "int8"])
def test_fewer_bits(generate, dtype):
    assert generate("anor bo", "--dtype", dtype, "--temperature=0")[0].startswith("dom")


@pytest.mark.parametrize(
    "argument", ["--temperature=nan", "--temperature=0,8", "--top-k=0", "--tokens=1.5", "a\udcff"]
)
def test_a_bad_value_is_refused(argument):
    with pytest.raises(SystemExit, match="2"):
        run("generate", FIXTURE, argument)


@pytest.mark.parametrize("language", ["uz", "zh", "en"])
@pytest.mark.parametrize(
    "kind", [k for k in errors.LoadError.__subclasses__() if k is not errors.DamagedFileError]
)
def test_every_failure_to_load_is_explained(monkeypatch, capsys, kind, language):
    facts = [f"{{the {name}}}" for name in kind.__dataclass_fields__]

    def fail(name):
        raise kind(*facts)

    monkeypatch.setattr(models, "ModelFiles", fail)
    assert main(["generate", "some/model", "--lang", language]) == 2
    message = capsys.readouterr().err
    assert all(fact in message for fact in facts)
    assert ("HF_ENDPOINT" in message) == (kind is errors.DownloadError)


@pytest.mark.parametrize("end", [1, 2])
@pytest.mark.parametrize("prompt", ["春眠", "春眠" * 20], ids=["short", "past-the-context"])
def test_a_published_models_text_is_whole_up_to_any_end_token(
    generate, monkeypatch, tmp_path, prompt, end
):
    tokenizer = Tokenizer(write(tmp_path, byte_fallback()), end_token=[1, 2])
    new = tokenizer.encode(prompt + "不觉晓，处处")[len(tokenizer.encode(prompt)) :]
    model = GPT(GPTConfig(tokenizer.vocab_size, 16, d_model=8, num_heads=2, num_layers=1))
    monkeypatch.setattr(models, "load_pretrained", lambda name, dtype: (model, tokenizer))
    monkeypatch.setattr("attention.torch.stream_tokens", lambda *_, **__: iter([*new, end, *new]))
    assert generate(prompt)[0] == "不觉晓，处处"


def test_a_path_that_is_no_model_is_explained(tmp_path, capsys):
    assert run("generate", tmp_path) == run("generate", FIXTURE / "attention.json") == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "holds no model" in first
    assert "is a file" in second


def test_it_prints_utf8_whatever_the_code_page_and_imports_nothing_slow():
    code = (
        "import sys; from attention.cli import main; main(sys.argv[1:]);"
        "print({'rich', 'torch._dynamo', 'huggingface_hub', 'tokenizers'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "generate", FIXTURE, " 注", "--top-k=1", "--tokens=2"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert printed.decode().split() == ["注意力", "set()"]


@pytest.mark.hub
def test_a_hub_model(generate):
    text, notes = generate(
        "one, two,", "--temperature=0", "--tokens=3", model="openai-community/gpt2"
    )
    assert (text, notes) == (" three, four", "")


def test_the_command_changes_no_switch_of_the_process(generate, monkeypatch):
    seen, forward = [], GPT.forward

    def spy(*args, **options):
        seen.append(torch.backends.mkldnn.enabled)
        return forward(*args, **options)

    monkeypatch.setattr(GPT, "forward", spy)
    generate("bo", "--dtype=bfloat16", "--tokens=3")
    assert seen == [True, True, True]
