"""The names of the result formats, which laptime.toml and the readers share."""

FORMATS = (
    "llama-bench",
    "llama-batched-bench",
    "flashinfer",
    "vllm-serve",
    "vllm-latency",
    "vllm-throughput",
    "sglang-serving",
    "sglang-one-batch",
    "pytest-benchmark",
    "google-benchmark",
    "hyperfine",
    "bencher",
    "action-benchmark",
    "action-benchmark-history",
    "laptime",
    "csv",
)
