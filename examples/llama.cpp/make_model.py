"""Writes a small Llama with seeded weights. Its text is nonsense, but its arithmetic is a real model's.

Usage: python make_model.py FILE, with `pip install gguf`.
"""

import sys

import gguf
import numpy as np

LAYERS, WIDTH, HIDDEN, HEADS, VOCABULARY = 4, 256, 768, 4, 512

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_block_count(LAYERS)
writer.add_context_length(2048)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(HIDDEN)
writer.add_head_count(HEADS)
writer.add_head_count_kv(HEADS)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)

kinds = {"<unk>": gguf.TokenType.UNKNOWN, "<s>": gguf.TokenType.CONTROL, "</s>": gguf.TokenType.CONTROL}
kinds |= {f"<0x{byte:02X}>": gguf.TokenType.BYTE for byte in range(256)}
kinds |= {f"w{index}": gguf.TokenType.NORMAL for index in range(VOCABULARY - len(kinds))}
writer.add_tokenizer_model("llama")
writer.add_token_list(list(kinds))
writer.add_token_types(list(kinds.values()))
writer.add_token_scores([0.0] * VOCABULARY)

matrices = {"token_embd": (VOCABULARY, WIDTH), "output": (VOCABULARY, WIDTH)}
norms = ["output_norm"]
for block in (f"blk.{layer}" for layer in range(LAYERS)):
    matrices |= {f"{block}.attn_{name}": (WIDTH, WIDTH) for name in ("q", "k", "v", "output")}
    matrices |= {f"{block}.ffn_{name}": (HIDDEN, WIDTH) for name in ("gate", "up")}
    matrices[f"{block}.ffn_down"] = (WIDTH, HIDDEN)
    norms += [f"{block}.attn_norm", f"{block}.ffn_norm"]

random, quantized = np.random.default_rng(0), gguf.GGMLQuantizationType.Q8_0
for name, shape in matrices.items():
    weights = random.normal(0, 0.02, shape).astype(np.float32)
    writer.add_tensor(f"{name}.weight", gguf.quantize(weights, quantized), raw_dtype=quantized)
for name in norms:
    writer.add_tensor(f"{name}.weight", np.ones(WIDTH, np.float32))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
