"""The reference engine: Llama and Mixtral inference in torch, with Triton kernels on CUDA."""

from . import sampling
from .cache import Cache
from .config import Config
from .decoding import Decoder, generate, prefill
from .model import Model
from .speculative import Speculation, speculate
from .weights import load_checkpoint, seeded_weights

__all__ = [
    "Cache",
    "Config",
    "Decoder",
    "Model",
    "Speculation",
    "generate",
    "load_checkpoint",
    "prefill",
    "sampling",
    "seeded_weights",
    "speculate",
]
