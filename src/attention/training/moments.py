"""Parameters and AdamW's moments as named tensors, which is all that resuming a run needs."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.optim import AdamW

MOMENTS = ("exp_avg", "exp_avg_sq")


def with_moments(parameters: Mapping[str, nn.Parameter], optimiser: AdamW) -> dict[str, Tensor]:
    """Copies on the processor, called `latest.NAME`, `exp_avg.NAME` and `exp_avg_sq.NAME`."""
    state: dict[str, Tensor] = {}
    for name, parameter in parameters.items():
        state[f"latest.{name}"] = parameter
        moments = optimiser.state.get(parameter, {})  # None before the first step.
        for moment in MOMENTS:
            state[f"{moment}.{name}"] = moments.get(moment, torch.zeros_like(parameter))
    return copied(state)


def copied(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}


def restore_moments(
    parameters: Mapping[str, nn.Parameter], optimiser: AdamW, state: Mapping[str, Tensor], step: int
) -> None:
    for name, parameter in parameters.items():
        parameter.data.copy_(state[f"latest.{name}"])
        moments = {moment: state[f"{moment}.{name}"] for moment in MOMENTS}
        moments["step"] = torch.tensor(float(step))
        optimiser.state[parameter] = {
            k: v.to(parameter.device, copy=True) for k, v in moments.items()
        }
