"""What a team can set."""

from dataclasses import dataclass

from lance_cli.statement import LEVELS


@dataclass(frozen=True, slots=True)
class Settings:
    threshold: float | None = None  # None stands for the model's own
    levels: tuple[str, ...] = LEVELS
    exclude: tuple[str, ...] = ()
    framework: str | None = None
    logger_name: str | None = None
    line_length: int | None = None
    secret_names: tuple[str, ...] = ()
    model: str | None = None
