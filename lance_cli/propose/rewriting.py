"""The proposer for a whole-method model: its statement goes ahead of the default proposer's.

That model cannot say that no log is needed, nor promise a legal one. So the default proposer decides
which places default mode fills, gives the confidence, and answers where the gate refuses the model.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lance_cli.java import syntax
from lance_cli.java.outline import Method
from lance_cli.java.slots import Slot, slots_of, statements_of
from lance_cli.propose.default import DefaultProposer
from lance_cli.propose.method_text import joined, token_starts, tokens
from lance_cli.propose.placing import Placement
from lance_cli.propose.proposal import Candidate, IsOpen, Progress, Proposal, Request
from lance_cli.propose.rewriter import Cut, Rewriter, cut

_BATCH = 32


class _Prompt(NamedTuple):
    source: str
    start: str = ""  # the text up to the place, when that is settled


class RewritingProposer:
    def __init__(self, rewriter: Rewriter, default: DefaultProposer) -> None:
        self._rewriter, self._default = rewriter, default

    def propose(self, requests: Sequence[Request], is_open: IsOpen, report: Progress) -> list[Proposal]:
        proposals = self._default.propose(requests, is_open, report)
        found = []
        for first in range(0, len(proposals), _BATCH):
            batch = proposals[first : first + _BATCH]
            prompts = [_prompt(proposal) for proposal in batch]
            outputs = self._rewriter.rewrite(*zip(*prompts, strict=True))
            for proposal, prompt, output in zip(batch, prompts, outputs, strict=True):
                added = cut(prompt.source, output) if output else None
                own = self._candidate(proposal, prompt, added, is_open, report) if added else None
                found.append(replace(proposal, candidates=(own, *proposal.candidates)) if own else proposal)
            report("Rewriting methods", len(found), len(proposals))
        return found

    def _candidate(
        self, proposal: Proposal, prompt: _Prompt, added: Cut, is_open: IsOpen, report: Progress
    ) -> Candidate | None:
        placement: Placement | None = None
        if prompt.start:
            if added.position == len(tokens(prompt.start)) and not added.is_in_new_block:
                placement = proposal.candidates[0].placement
        elif (slot := slot_of(added, proposal.request.method)) and is_open(slot):
            placement = self._default.placing(report).at(slot, "The model put it here.")
        level = added.statement.level
        if placement is None or level not in placement.levels:
            return None
        is_allowed = self._default.levels(proposal.request, replace(placement, levels=(level,)))
        return Candidate(placement, added.statement, is_rewritten=True) if is_allowed else None


class MethodTokens:
    """Tells between which of a method's tokens a place in its file lies."""

    def __init__(self, method: Method) -> None:
        code = syntax.text(method.node)
        self.parts, self._starts, self._method = tokens(code), token_starts(code), method

    def before(self, byte: int) -> int:
        characters = len(self._method.unit.code[self._method.node.start_byte : byte].decode())
        return bisect_left(self._starts, characters)

    def position(self, slot: Slot) -> int:
        listed, body = statements_of(slot.block), slot.block.node
        if slot.index < len(listed):
            return self.before(listed[slot.index].start_byte)
        return self.before(body.end_byte) - (body.type in syntax.BLOCKS)


def _prompt(proposal: Proposal) -> _Prompt:
    """The model chooses the place only in the paper's own mode."""
    text, slot = MethodTokens(proposal.request.method), proposal.candidates[0].placement.slot
    if proposal.request.always and not proposal.request.here:
        return _Prompt(joined(text.parts))
    parts, position = text.parts, text.position(slot)
    if not slot.block.has_braces:
        start, end = map(text.before, slot.block.node.byte_range)
        parts, position = [*parts[:start], "{", *parts[start:end], "}", *parts[end:]], position + 1
    return _Prompt(joined(parts), joined(parts[:position]))


def slot_of(added: Cut, method: Method) -> Slot | None:
    """None where no statement may stand, or where the model made up the branch that its message is about."""
    text, position = MethodTokens(method), added.position
    for _, _, call in method.logs:
        if call.guard and text.before(call.guard.start_byte) < position < text.before(call.guard.end_byte):
            position = text.before(call.guard.start_byte)
    found = [
        slot
        for slot in slots_of(method, every_statement=True)
        if text.position(slot) == position and slot.block.has_braces != added.is_in_new_block
    ]
    return found[-1] if found else None
