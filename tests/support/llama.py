"""A real llama.cpp server with a tiny model: good for the protocol and our guards, useless for quality."""

import json
import shutil
import socket
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from tests.support.command import wait_until
from tests.support.programs import program

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_LAYER_NAMES = {
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
}


@contextmanager
def llama_server(context_tokens):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--model", _model_file(), "--host", "127.0.0.1", "--port", port, "--ctx-size", context_tokens]
    flags += ["--parallel", 1, "--threads", 1]
    with subprocess.Popen([program("llama-server"), *map(str, flags)], stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: server.poll() is not None or _answers(f"http://127.0.0.1:{port}/health"))
            assert server.poll() is None, "llama-server ended"
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _answers(url):
    try:
        return urllib.request.urlopen(url, timeout=5).status == 200
    except OSError:
        return False


def _model_file():
    path = Path(sys.prefix, "smollm2-135m.gguf")
    if not path.exists():
        from huggingface_hub import snapshot_download

        _convert(Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])), Path("model.gguf"))
        shutil.move("model.gguf", path)
    return path


def _convert(folder, path):
    import gguf

    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary, markers = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in markers else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])
    small = gguf.GGMLQuantizationType.Q8_0
    for name, values in _tensors(folder / "model.safetensors", config["hidden_size"] // config["num_attention_heads"]):
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, small), raw_dtype=small)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(path, head_size):
    import numpy as np
    from safetensors import deserialize

    for name, stored in deserialize(path.read_bytes()):
        # bfloat16 is the upper half of a float32.
        values = (np.frombuffer(stored["data"], "<u2").astype("<u4") << 16).view("<f4").reshape(stored["shape"])
        parts = name.split(".")
        if parts[1] != "layers":
            yield {"embed_tokens": "token_embd.weight", "norm": "output_norm.weight"}[parts[1]], values
            continue
        role = _LAYER_NAMES[".".join(parts[3:-1])]
        if role in ("attn_q", "attn_k"):  # llama.cpp rotates neighbouring values, not a head's two halves.
            values = values.reshape(-1, 2, head_size // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        yield f"blk.{parts[2]}.{role}.weight", values
