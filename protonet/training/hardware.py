"""Where and how a network runs in training. It changes the speed, not the recipe."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn

from protonet.errors import InputError


@dataclass(frozen=True)
class Hardware:
    device: torch.device

    @classmethod
    def choose(cls, device: str = "auto") -> Self:
        """`auto` never means Apple's GPU, where batch norm has had wrong gradients."""
        present = {
            "cuda": torch.cuda.is_available(),
            "cpu": True,
            "mps": torch.backends.mps.is_available(),
        }
        available = [name for name, there in present.items() if there]
        if device not in ("auto", *available):
            raise InputError("no_such_device", device=device, available=" and ".join(available))
        return cls(torch.device(available[0] if device == "auto" else device))

    @property
    def bfloat16(self) -> bool:
        """Twice as fast where the hardware has it, and much slower where it is emulated."""
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return self.device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)

    @property
    def memory_format(self) -> torch.memory_format:
        """Channels last is faster, but is what goes wrong on Apple's GPU (pytorch issue 175189)."""
        return torch.contiguous_format if self.device.type == "mps" else torch.channels_last

    def prepare(self, network: nn.Module) -> Callable[[Tensor], Tensor]:
        """Moves the network here, and gives (..., C, H, W) -> (..., D) in full precision."""
        network.to(self.device, memory_format=self.memory_format)  # type: ignore[call-overload]

        def run(images: Tensor) -> Tensor:
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
                batch = images.to(self.device).flatten(0, -4)
                embeddings = network(batch.contiguous(memory_format=self.memory_format))
            return embeddings.float().unflatten(0, images.shape[:-3])

        return run
