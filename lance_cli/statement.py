"""A log statement, apart from any framework."""

from dataclasses import dataclass

LEVELS = ("trace", "debug", "info", "warn", "error", "fatal")


@dataclass(frozen=True, slots=True)
class Statement:
    level: str
    texts: tuple[str, ...]  # printed text around the values: one more than there are values
    values: tuple[str, ...] = ()
    throwable: str | None = None

    @property
    def template(self) -> str:
        return "{}".join(self.texts)

    @property
    def message(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The same text with the same values in the same holes is the same message."""
        return self.texts, self.values
