"""Times 32 streamed tokens from text-generation-inference. Usage: client.py PORT PROMPT_TOKENS."""

import http.client
import json
import sys
import time

TOKENS = 32


def request(port: int, prompt: int) -> tuple[float, float]:
    """Milliseconds to the first token, and for each later one."""
    parameters = {"max_new_tokens": TOKENS, "truncate": prompt}
    body = json.dumps({"inputs": "one two three four " * prompt, "parameters": parameters})
    connection = http.client.HTTPConnection("127.0.0.1", port)
    started = time.perf_counter()
    connection.request("POST", "/generate_stream", body, {"Content-Type": "application/json"})
    arrivals = [time.perf_counter() for line in connection.getresponse() if b'"token"' in line]
    if len(arrivals) != TOKENS:
        sys.exit(f"{len(arrivals)} tokens came, not {TOKENS}")
    return 1000 * (arrivals[0] - started), 1000 * (arrivals[-1] - arrivals[0]) / (TOKENS - 1)


_warm_up, *timed = (request(int(sys.argv[1]), int(sys.argv[2])) for _ in range(3))
print("case,metric,value,unit")
for first, later in timed:
    print(f"decode,ttft,{first},ms\ndecode,tpot,{later},ms")
