"""Downloads: failures against a local server, and the two real models against transformers."""

import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
import transformers
from huggingface_hub import constants

from attention import errors
from attention.cli import main
from attention.torch import KVCache, generate, load_pretrained
from attention.torch.pretrained import files
from tests.attention.published import save

TEXT = "The quick brown fox jumps over the lazy dog. Salom, dunyo! 我喜欢中国美食。" * 3


class Hub(BaseHTTPRequestHandler):
    """Has one model, which comes only as a pickle, and one that answers like a firewall."""

    def do_HEAD(self):
        _, _, model, *_, file = self.path.split("/")
        self.server.requests.append(file)
        if model == "mirrored":
            return self.mirror(self.server.folder / file)
        body = b'{"model_type": "gpt2"}'
        found = model == "pickled" and file in ("config.json", "pytorch_model.bin")
        self.send_response(200 if found else 403 if model == "blocked" else 404)
        if not found and model != "blocked":
            self.send_header(
                "X-Error-Code", "RepoNotFound" if model == "absent" else "EntryNotFound"
            )
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{sha1(file.encode()).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def mirror(self, path):
        """A mirror has a folder's files, and for any other only a bare 404."""
        body = path.read_bytes() if path.exists() else b""
        self.send_response(200 if body else 404)
        if body:
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", f'"{sha1(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.server.downloads.append(self.path.split("/")[-1])
        self.wfile.write(self.do_HEAD())

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.downloads, server.requests, server.folder = [], [], tmp_path / "served"
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_no_such_model(hub):
    with pytest.raises(errors.ModelNotFoundError, match="someone/absent"):
        load_pretrained("someone/absent")


@pytest.mark.parametrize("shard_size", ["1GB", "10KB"])
def test_a_download_is_stated_first_and_happens_once(hub, monkeypatch, shard_size):
    save(hub.folder, "llama", shard_size)
    (hub.folder / "tokenizer_config.json").write_text("{}")
    said = []
    monkeypatch.setattr(files, "remark", lambda text: said.append((text, [*hub.downloads])))
    _, tokenizer = load_pretrained("someone/mirrored")
    ((text, before),) = said
    assert "someone/mirrored once: 1 MB" in text
    assert not any(name.endswith(".safetensors") for name in before)
    assert {"generation_config.json", "tokenizer_config.json"} < tokenizer.files.keys()
    hub.requests.clear()
    load_pretrained("someone/mirrored")
    assert (len(said), hub.requests) == (1, [])


def test_an_encoder_is_refused_for_generation_before_its_weights_are_fetched(hub, capsys):
    save(hub.folder, "bert")
    assert main(["generate", "someone/mirrored", "--lang", "en"]) == 2
    assert "is an encoder" in capsys.readouterr().err
    assert hub.downloads == ["config.json"]


def test_a_pickle_is_not_even_downloaded(hub):
    with pytest.raises(errors.PickledWeightsError):
        load_pretrained("someone/pickled")
    assert "config.json" in hub.downloads
    assert "pytorch_model.bin" not in hub.downloads


@pytest.mark.parametrize("offline", [False, True])
def test_a_failed_download_says_what_to_do(hub, monkeypatch, offline):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
    with pytest.raises(errors.DownloadError) as caught:
        load_pretrained("someone/blocked")
    for advice in ("someone/blocked", "HF_ENDPOINT=", "HF_HUB_DISABLE_XET=1", "ModelScope"):
        assert advice in str(caught.value)


@pytest.mark.hub
@pytest.mark.parametrize("name", ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M"])
@torch.no_grad()
def test_real_model(name):
    ours, tokenizer = load_pretrained(name)
    theirs = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    ids = torch.tensor([tokenizer.encode(TEXT)])
    assert ids[0].tolist() == transformers.AutoTokenizer.from_pretrained(name).encode(TEXT)
    assert tokenizer.decode(ids[0]) == TEXT
    assert (ours(ids) - theirs(ids).logits).abs().max() < 1e-3

    prompt = ids[:, :8]
    greedy = generate(ours, prompt, 50, temperature=0)
    assert greedy.shape == (1, 58)
    assert torch.equal(greedy, theirs.generate(prompt, max_new_tokens=50, do_sample=False))
    whole = greedy[:, :-1]
    chunks, cache = whole.split(13, 1), KVCache()
    chunked = torch.cat([ours(part, cache=cache) for part in chunks], 1)
    for logits in (ours(whole), chunked):
        assert torch.equal(logits[:, 7:].argmax(-1), greedy[:, 8:])

    # Chunks and a matrix's layout change the order of the sums. In float32 that alone moves these
    # logits of GPT-2 by up to 4e-3, in transformers too, so chunks are compared in float64.
    ours, cache = ours.double(), KVCache()
    chunked = torch.cat([ours(part, cache=cache) for part in chunks], 1)
    assert (chunked - ours(whole)).abs().max() < 1e-9
    assert (chunked - theirs.double()(whole).logits).abs().max() < 1e-3


@pytest.mark.hub
@torch.no_grad()
def test_real_encoder():
    name, text = "FacebookAI/xlm-roberta-base", f"{TEXT} O'zbekistonning poytaxti <mask> shahri."
    ours, tokenizer = load_pretrained(name)
    ids = tokenizer.encode(text)
    assert ids.count(tokenizer.mask_token) == 1
    theirs = transformers.AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    assert (ours([ids]) - theirs(torch.tensor([ids])).logits).abs().max() < 1e-3
