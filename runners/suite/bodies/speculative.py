"""Greedy generation, plain and speculative, from the same model and prompt."""

import dataclasses

import torch
from torch import Tensor

from .bench import Bench, Body, engine
from .models import TARGET
from .reference import expected_logits

PROMPT, TOKENS_OUT = 8, 64
DRAFT = dataclasses.replace(TARGET, shape=dataclasses.replace(TARGET.shape, layers=1))
# A token may trail the reference's best by this share of the logits' deviation: rounding decides near ties.
TIE = 0.02


def decode(bench: Bench, mode: str) -> Body:
    prompt = TARGET.tokens(1, PROMPT).to(bench.device)
    model = TARGET.model(bench)
    work = TARGET.work(1, 1, PROMPT + TOKENS_OUT // 2)

    def check(tokens: Tensor) -> None:
        if tokens.shape != (1, TOKENS_OUT):
            raise AssertionError(f"the output has shape {list(tokens.shape)}, not [1, {TOKENS_OUT}]")
        [logits], _ = expected_logits(bench, TARGET, torch.cat([prompt, tokens[:, :-1]], dim=1), TOKENS_OUT)
        behind = logits.amax(dim=1) - logits.gather(1, tokens.cpu().long().T)[:, 0]
        if wrong := int((behind > TIE * logits.std(dim=1)).sum()):
            raise AssertionError(f"{wrong} of {TOKENS_OUT} tokens are not the model's most likely one")

    if mode == "plain":
        return Body(lambda lap: engine.generate(model, prompt, TOKENS_OUT), check, work, units=TOKENS_OUT)
    draft, longest = DRAFT.model(bench), 8
    return Body(
        run=lambda lap: engine.speculate(
            model, draft, prompt, TOKENS_OUT, min_draft=1, max_draft=longest, min_probability=0.5
        ),
        check=lambda speculation: check(speculation.tokens),
        # At best, one read of the model's weights serves a whole draft and the token after it.
        work=work._replace(bytes=work.bytes / (longest + 1)),
        units=TOKENS_OUT,
        observe=lambda speculation: {
            "acceptance_rate": 100 * speculation.accepted / max(speculation.drafted, 1),
            "draft_length": speculation.drafted / max(speculation.rounds, 1),
        },
    )
