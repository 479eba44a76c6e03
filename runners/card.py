"""The GPU as NVML sees it. Everything here only reads: a card's settings are never changed."""

import contextlib
import os

import pynvml

from tracker.errors import InputError

_HEAT = "heat"
# NVML's other reasons, such as idling, don't slow work down.
_REASONS = {0x4: "its power cap", 0x8: "a hardware slowdown", 0x20: _HEAT, 0x40: _HEAT, 0x80: "a power brake"}


class Card:
    """The first visible card. It remembers what was seen on it; what a card can't report is left out."""

    def __init__(self) -> None:
        first = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
        try:
            pynvml.nvmlInit()
            find = pynvml.nvmlDeviceGetHandleByIndex if first.isdigit() else pynvml.nvmlDeviceGetHandleByUUID
            self.handle = find(int(first) if first.isdigit() else first)
            self.name: str = pynvml.nvmlDeviceGetName(self.handle)
            self.driver: str = pynvml.nvmlSystemGetDriverVersion()
        except pynvml.NVMLError as error:
            raise InputError(f"--device cuda needs an NVIDIA GPU, and none was found ({error})") from None
        self.reasons: set[str] = set()
        self.strangers = 0

    def megahertz(self) -> float:
        """The multiprocessors' clock, or 0."""
        with contextlib.suppress(pynvml.NVMLError):
            return float(pynvml.nvmlDeviceGetClockInfo(self.handle, pynvml.NVML_CLOCK_SM))
        return 0.0

    def too_hot(self) -> bool:
        bits = 0
        with contextlib.suppress(pynvml.NVMLError):
            bits = pynvml.nvmlDeviceGetCurrentClocksEventReasons(self.handle)
        now = {reason for bit, reason in _REASONS.items() if bits & bit}
        self.reasons |= now
        return _HEAT in now

    def count_strangers(self) -> None:
        """Call this while no worker lives: in a container, NVML's process ids can't be matched with ours."""
        with contextlib.suppress(pynvml.NVMLError):
            self.strangers = max(
                self.strangers, len(pynvml.nvmlDeviceGetComputeRunningProcesses(self.handle))
            )

    def notes(self) -> list[str]:
        found = []
        if self.strangers:
            found.append(
                f"Other processes used the GPU ({self.strangers} at most). They add noise and take memory: "
                "stop them, or choose another card with CUDA_VISIBLE_DEVICES."
            )
        if self.reasons:
            discarded = " What was timed while it was too hot was discarded." * (_HEAT in self.reasons)
            found.append(
                f"The GPU was at times throttled by {' and '.join(sorted(self.reasons))}.{discarded}"
            )
        return found
