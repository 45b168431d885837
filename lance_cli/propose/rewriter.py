"""Runs the paper's whole-method model, and cuts the statement that it added out of its output."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from tree_sitter import Node

from lance_cli.errors import LanceError
from lance_cli.java import frameworks, reader, syntax
from lance_cli.propose import model
from lance_cli.propose.method_text import joined, tokens
from lance_cli.propose.writer import MOST_THREADS, load_t5
from lance_cli.statement import Statement

_BATCH_TOKENS = 4096
_OPENING = "class Holder { "
_NO_SPACE_AFTER = frozenset({".", "(", "[", "::"})
_NO_SPACE_BEFORE = _NO_SPACE_AFTER | {")", "]", ",", ";"}
# The logger's name counts for nothing: the renderer uses the one at the slot.
_ANY_LOGGER = frameworks.wrapper("")


class Rewriter:
    def __init__(self, folder: Path) -> None:
        self._folder, self.most_threads = folder, MOST_THREADS
        self.max_tokens = model.read_description(folder).get("max_tokens", 0)
        if not isinstance(self.max_tokens, int) or self.max_tokens < 1:
            raise model.not_a_model(folder, "no max_tokens")

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        try:
            return load_t5(self._folder / model.REWRITER_FOLDER, self.most_threads)
        except (OSError, RuntimeError, ValueError) as error:
            raise LanceError(f"{self._folder}: the rewriter cannot be loaded ({error})") from error

    def rewrite(self, sources: Sequence[str], starts: Sequence[str] | None = None) -> list[str | None]:
        """The raw greedy output for each method's text, or None where that is too long to be read whole.

        An output is made to begin with its entry in `starts`.
        """
        tokenizer, translator = self._loaded
        pieces = [tokenizer.encode(source, out_type=str) for source in sources]
        fitting = [index for index, source in enumerate(pieces) if len(source) < self.max_tokens]
        results = translator.translate_batch(
            [[*pieces[index], "</s>"] for index in fitting],
            [tokenizer.encode(starts[index], out_type=str) for index in fitting] if starts else None,
            max_batch_size=_BATCH_TOKENS,
            batch_type="tokens",
            beam_size=1,
            max_input_length=0,
            max_decoding_length=self.max_tokens,
        )
        outputs = dict(
            zip(fitting, (tokenizer.decode(found.hypotheses[0]) for found in results), strict=True)
        )
        return [outputs.get(index) for index in range(len(sources))]


@dataclass(frozen=True, slots=True)
class Cut:
    """A log statement that an output has and its source lacks."""

    position: int  # how many of the source's tokens stand before it
    code: str  # in the model's text
    statement: Statement
    is_alone: bool  # nothing else has changed
    is_in_new_block: bool  # it lies deeper than that place in the source, a guard aside


def parses(output: str) -> bool:
    """Whether it is one well-formed member of a class."""
    root = _parse(tokens(output))[0]
    if root.has_error or root.named_child_count != 1:
        return False
    return len(syntax.parts(syntax.child(root.children[0], "body"))) == 1


def cut(source: str, output: str) -> Cut | None:
    """Of several new statements, the one that leaves the output nearest to the source, then the first."""
    original, written = tokens(source), tokens(output)
    known = Counter(tuple(original[span]) for span, _, _ in _log_calls(original))
    calls = list(_log_calls(written))
    added = Counter(tuple(written[span]) for span, _, _ in calls) - known
    best, most_kept = None, -1
    for span, statement, unmarked in calls:
        if tuple(written[span]) not in added:
            continue
        before, rest = written[: span.start], written[: span.start] + written[span.stop :]
        position, kept = (span.start, len(rest)) if rest == original else _aligned(original, rest, span.start)
        if kept > most_kept:
            is_deeper = _depth(before) + unmarked > _depth(original[:position])
            best = Cut(position, joined(written[span]), statement, rest == original, is_deeper)
            most_kept = kept
    return best


def _parse(parts: Sequence[str]) -> tuple[Node, list[int]]:
    """The tree of the tokens, spaced as people space them, and the byte at which each one starts."""
    spaced = [
        (part if part in _NO_SPACE_AFTER or following in _NO_SPACE_BEFORE else f"{part} ").encode()
        for part, following in pairwise([*parts, ""])
    ]
    starts = list(accumulate(map(len, spaced), initial=len(_OPENING)))
    return syntax.parse(b"".join([_OPENING.encode(), *spaced, b"}"])), starts


def _log_calls(parts: Sequence[str]) -> Iterator[tuple[slice, Statement, int]]:
    """Each call's tokens, what it says, and its unmarked depth."""
    root, starts = _parse(parts)
    for node in syntax.captures("(expression_statement) @it", root):
        if not node.has_error and (call := reader.read_call(node, lambda receiver: _ANY_LOGGER)):
            span = slice(bisect_left(starts, node.start_byte), bisect_left(starts, node.end_byte))
            yield span, call.statement, _unmarked_depth(node)


def _unmarked_depth(statement: Node) -> int:
    """Braces alone miscount how deep it lies: a body may lack them, and a guard's are no branch."""
    around = statement.parent or statement
    has_braces = around.type in (*syntax.BLOCKS, "switch_block_statement_group")
    condition = ((around.parent or around) if has_braces else around).child_by_field_name("condition")
    return (not has_braces) - bool(condition and reader.guard_receiver(condition))


def _aligned(original: list[str], changed: list[str], position: int) -> tuple[int, int]:
    """Where a position in the changed tokens lies in the original, and how many tokens the two share."""
    *shared, _ = SequenceMatcher(None, changed, original, autojunk=False).get_matching_blocks()
    ends = [run.b + min(run.size, position - run.a) for run in shared if run.a < position]
    return ends[-1] if ends else 0, sum(run.size for run in shared)


def _depth(parts: Sequence[str]) -> int:
    return parts.count("{") - parts.count("}")
