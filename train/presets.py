"""How much data and time each stage uses."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Preset:
    messages_per_repository: int
    writer_minutes: float
    writer_batch: int
    placer_files: int  # that log, from each repository
    placer_epochs: int
    scored_statements: int


PRESETS = {
    "cpu": Preset(
        messages_per_repository=750,
        writer_minutes=130,
        writer_batch=16,
        placer_files=300,
        placer_epochs=2,
        scored_statements=5200,
    ),
    "smoke": Preset(
        messages_per_repository=50,
        writer_minutes=0.05,
        writer_batch=4,
        placer_files=20,
        placer_epochs=1,
        scored_statements=40,
    ),
}
