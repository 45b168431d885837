"""What the trainer does differently on a CPU, a GPU and a TPU."""

from datetime import timedelta
from pathlib import Path

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from transformers import T5ForConditionalGeneration

# The other processes wait while the first one tokenises the data or scores a model.
_LONGEST_WAIT = timedelta(hours=6)


def new_accelerator() -> Accelerator:
    torch.backends.cuda.matmul.allow_tf32 = True
    # cuDNN's attention plans anew for each shape, and batches grouped by length have many.
    torch.backends.cuda.enable_cudnn_sdp(False)
    # Precision is left to the network: on a TPU, accelerate's would round the weights themselves to bf16.
    return Accelerator(
        device_placement=False,
        mixed_precision="no",
        kwargs_handlers=[InitProcessGroupKwargs(timeout=_LONGEST_WAIT)],
    )


def product_dtype(device: torch.device) -> torch.dtype:
    """bf16 wherever the hardware has it."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device.type == "cpu":
        cpu_info = Path("/proc/cpuinfo")
        native = cpu_info.exists() and "avx512_bf16" in cpu_info.read_text()
    else:
        native = device.type == "xla"
    return torch.bfloat16 if native else torch.float32


def move(model: T5ForConditionalGeneration, device: torch.device) -> T5ForConditionalGeneration:
    """Moving to XLA unties the embeddings, so they are tied again."""
    output_is_tied = model.lm_head.weight is model.shared.weight
    torch.nn.Module.to(model, device)
    model.encoder.embed_tokens.weight = model.decoder.embed_tokens.weight = model.shared.weight
    if output_is_tied:
        model.lm_head.weight = model.shared.weight
    return model


def needs_fixed_shapes(device: torch.device) -> bool:
    """XLA compiles a program for each shape, and for each plain number in it."""
    return device.type == "xla"


def run_pending(device: torch.device) -> None:
    """XLA only records operations until it is told to run them."""
    if device.type == "xla":
        import torch_xla

        torch_xla.sync()
