"""A described message is kept only if it makes a known kind of claim, and the code shows that claim.

`truth.py` refuses what is plainly false. That is too little here: the writer joins the verb of one
statement to the noun of another, and the result reads well.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from lance_cli.java.blocks import exit_of
from lance_cli.java.outline import Block
from lance_cli.java.slots import Slot
from lance_cli.propose.deeds import TASKS, deed_of, is_among, work_of
from lance_cli.propose.grounding import stem, stems, unknown
from lance_cli.propose.shortlist import inputs, unfilled
from lance_cli.propose.situation import Situation, attempts, calls_in, polarity, situation
from lance_cli.propose.sketch import remark
from lance_cli.propose.verbs import ATTEMPT, TIDYING, VERBS, ing_form
from lance_cli.statement import Statement
from lance_cli.words import words

_BY_STEM = {stem(verb): verb for verb in sorted(VERBS, reverse=True)}
_SURE = 0.1  # from this chance on, the writer is seldom wrong about what has failed
_FEW_STEPS = 3  # of more, no single one can be blamed
_END_OF_OBJECT = re.compile(
    r" (?:for|of|in|from|to|on|at|with|by|after|as|while|during|into|if|is|now)\b|[{,:]"
)
_PARTICLE = re.compile(r"^ (?:up|down|out|to|for|in|on|with)\b")
_OPENER = re.compile(r"[A-Z][a-z]+(ed|ing)\b")
_INVALID = re.compile(r"(?:Invalid|Malformed|Unsupported|Unknown|Unrecognized|Unexpected)( .*)")
_ABSENT = re.compile(
    r"(?:No|Missing)( .*?)(?: (?:found|available|to)\b.*)?$|(.*?) (?:not found|does not exist|is missing)"
)
_WHILE = re.compile(r"Interrupted while (\w+ing)(.*)")
_PASSING_OVER = ("Skipping", "Ignoring", "Rejecting")
_ANY_WORK = frozenset(map(stem, ("process", "handle", "execute", "run")))
_BLAMES_INPUT = re.compile(
    r"Malformed|Syntax|Format|Parse|IllegalArgument|Invalid|Un(?:supported|known|recog)|Json"
)
_MISSES = re.compile(r"NotFound|NoSuch|Empty|Missing|ResultSize")
_TESTS_FOR_NOTHING = re.compile(r"null|[eE]mpty|[bB]lank|[=<]= 0|< 1|!.*(?:exists|isPresent)")
_SAYS_TEXT = re.compile(r"(?:Str|String|Text)$")
_WAITS = re.compile(r"sleep\w*|wait|await\w*|join")
_REPORTING = stems(
    ["set put add append handle close interrupt get build write send mark increment notify emit"]
)


def _object_phrase(text: str) -> tuple[str, ...]:
    """What a text is about: "offset file" in "offset file {} for job"."""
    return words(_END_OF_OBJECT.split(_PARTICLE.sub("", text), maxsplit=1)[0])


def _object(text: str) -> str | None:
    return said[-1] if (said := _object_phrase(text)) else None


def _given(tried: tuple[str, ...]) -> frozenset[str]:
    """What the calls take and give: "time" for `fetchTimeStr`."""
    names = (_SAYS_TEXT.sub("", name) for name in (*inputs(tried), *unfilled(tried)))
    return stems(word for name in names for word in words(name)[-1:])


def _ends_the_work(catch: Block) -> bool:
    """Whether the method gives up here, rather than going on or trying another way."""
    verbs = (words(call)[0] for step in catch.steps for call in calls_in(step.head) if words(call))
    if any(verb in VERBS and stem(verb) not in _REPORTING for verb in verbs) or any(
        step.blocks for step in catch.steps
    ):
        return False
    rest = (
        step
        for block in catch.enclosing()
        if block.parent
        for step in block.parent.steps[block.position + 1 :]
    )
    return exit_of(catch) == "return" or all(step.kind == "return" and "(" not in step.head for step in rest)


class Claims:
    def __init__(self, slot: Slot, around: Situation) -> None:
        self._slot, self._around, self._work = slot, around, work_of(slot.method)
        self._polarity = polarity(around.kind, around.header)

    def made_exact(self, statement: Statement) -> Statement:
        """Turns "Paused" into "Pausing" where the pausing comes next.

        Text that is no number may still be valid, as a name for instance. It just could not be parsed.
        """
        first, *rest = statement.texts
        if self._around.kind == "catch" and "NumberFormat" in self._around.header:
            return replace(statement, texts=(re.sub("^Invalid ", "Could not parse ", first), *rest))
        opener, around = _OPENER.match(first), self._around
        verb = (
            _BY_STEM.get(stem(opener[0].lower()))
            if opener and opener[1] == "ed" and not self._slot.block.catch
            else None
        )
        if opener and verb and deed_of(around.after[:1]).does(verb) and not deed_of(around.before).does(verb):
            return replace(statement, texts=(ing_form(verb).capitalize() + first[opener.end() :], *rest))
        return statement

    def are_shown(self, statement: Statement, chance: float) -> bool:
        text = statement.template[:1].upper() + statement.template[1:]
        catch = self._slot.block.catch
        is_about_the_exception = (
            catch is self._slot.block or ATTEMPT.match(text) or text.startswith("Interrupted")
        )
        return (
            self._holds_in(catch, text, chance >= _SURE)
            if catch and is_about_the_exception
            else self._holds_on_its_path(text)
        )

    def _holds_in(self, catch: Block, text: str, is_sure: bool) -> bool:
        tried = attempts(catch, 30)
        calls = [call for head in tried for call in calls_in(head)]
        is_a_pause = situation(catch, 0).is_interrupted
        if text.startswith("Interrupted"):
            return ("Interrupt" in catch.header or is_a_pause) and self._was_under_way(text, catch, tried)
        if re.search(r"(?i)timed out", text):
            return "Timeout" in catch.header and not re.match(r"Timed out (?!\w+ing\b)", text)
        if attempt := ATTEMPT.match(text):
            rest = text[attempt.end() :]
            return (
                not (is_a_pause and _WAITS.search(" ".join(calls[:1])))
                and self._has_one_source(attempt[1], rest, attempts(catch, _FEW_STEPS))
                and (is_sure or self._has_failed(attempt[1], _object(rest), catch, tried))
            )
        caught = stems([catch.header])
        if invalid := _INVALID.match(text):
            things = caught | stems(calls[:_FEW_STEPS]) | _given(tried[:_FEW_STEPS])
            return bool(_BLAMES_INPUT.search(catch.header)) and (
                is_sure or is_among(_object(invalid[1]) or "", things)
            )
        if absent := _ABSENT.match(text):
            sought = caught | stems([*calls[:1], catch.method.name])
            return bool(_MISSES.search(catch.header)) and is_among(
                _object(absent[1] or absent[2]) or "", sought
            )
        return "|" not in catch.header and self._restates(text, [catch.header]) and not _OPENER.match(text)

    def _has_one_source(self, verb: str, rest: str, heads: Sequence[str]) -> bool:
        """Whether the method's own names, or a single statement, have the verb and all that it acts on."""
        phrase, method = _object_phrase(rest), self._slot.method
        is_any_work = stem(verb) in _ANY_WORK or (verb == "starting" and method.name in TASKS)
        if verb == "received":
            return self._work.has_all(phrase) and (bool(self._around.parameters) or self._around.is_deferred)
        deeds = [deed_of([head]) for head in heads]
        if self._around.kind == "catch" and len(heads) == 1 and deeds[0].bare_verbs & stems(TIDYING):
            # Only the tidying up has failed, not the method's work.
            return deeds[0].does(verb) and deeds[0].has_all(phrase)
        deeds.append(self._work)
        return any(deed.does(verb) and deed.has_all(phrase) for deed in deeds) or (
            is_any_work
            and bool(self._around.parameters or method.name in TASKS)
            and self._work.has_all(phrase)
        )

    def _was_under_way(self, text: str, catch: Block, tried: tuple[str, ...]) -> bool:
        """Of "Interrupted while waiting for the pool to stop", each part must be in the `try` or its loop."""
        loops = [outer.header for outer in catch.enclosing() if outer.kind == "loop"]
        deed, doing = deed_of([*tried, *loops[:1]]), _WHILE.match(text)
        if doing is None:
            return text == "Interrupted"
        if doing[1] != "waiting":
            return deed.does(doing[1]) or (self._work.does(doing[1]) and not _WAITS.search(" ".join(tried)))
        aim = re.search(r" to (\w+)", doing[2])
        return all(
            word is None or is_among(word, deed.things) for word in (_object(doing[2]), aim and aim[1])
        )

    def _has_failed(self, verb: str, thing: str | None, catch: Block, tried: tuple[str, ...]) -> bool:
        deeds = [deed_of([head]) for head in tried]
        if len(tried) <= _FEW_STEPS and any(deed.does(verb, thing) for deed in deeds):
            return True
        if 2 * sum(deed.does(verb) for deed in deeds) > len(deeds) and deed_of(tried).does(verb, thing):
            return True
        is_about_the_work = not self._around.is_deferred and (
            thing is None or is_among(thing, self._work.things)
        )
        return (
            is_about_the_work and (self._work.does(verb) or stem(verb) in _ANY_WORK) and _ends_the_work(catch)
        )

    def _holds_on_its_path(self, text: str) -> bool:
        around, block = self._around, self._slot.block
        is_a_branch = around.kind in ("then", "else", "case")
        is_a_leftover = around.kind == "else" or around.header == "default"
        tested = [around.header, *calls_in(" ".join(around.lead_in))] if is_a_branch else []
        if ATTEMPT.match(text) or text.startswith("Timed out"):
            return is_a_branch  # Truth asks for a test of it
        if absent := _ABSENT.match(text):
            thing = _object(absent[1] or absent[2]) or ""
            ways = around.header.split("||")
            is_absent = self._polarity == "absent" and all(map(_TESTS_FOR_NOTHING.search, ways[1:]))
            return is_absent and around.is_at_start and is_among(thing, stems(tested))
        if invalid := _INVALID.match(text):
            is_refused = (is_a_leftover and not text.startswith("Invalid")) or (
                is_a_branch and exit_of(block) != ""
            )
            return is_refused and is_among(_object(invalid[1]) or "", stems([*tested, *around.lead_in]))
        if text.startswith("Found"):
            return self._polarity == "present" and is_among(_object(text[5:]) or "", stems(tested))
        if text.startswith(_PASSING_OVER):
            is_idle = is_a_branch and all(
                step.kind in ("return", "continue", "break") for step in block.steps
            )
            is_said = "skip" in words(around.header) and around.kind == "then"
            return (is_idle or is_said) and not (
                self._polarity == "present" and re.search(r"\b(?:missing|empty|unknown)\b", text)
            )
        if opener := _OPENER.match(text):
            verb, rest, is_ahead = opener[0].lower(), text[opener.end() :], opener[1] == "ing"
            beside = around.after[:1] if is_ahead else around.before[-1:] or (*around.lead_in, around.header)
            return self._has_one_source(verb, rest, beside) and self._happens(verb, _object(rest), is_ahead)
        return around.kind == "then" and self._restates(text, [around.header]) and self._has_its_sign(text)

    def _happens(self, verb: str, thing: str | None, is_ahead: bool) -> bool:
        around, block = self._around, self._slot.block
        is_on_the_main_path = all(
            outer.kind not in ("else", "case", "catch", "lambda", "loop")
            and (outer.kind != "then" or not exit_of(outer))
            for outer in block.enclosing()
        )
        is_the_work = is_on_the_main_path and self._work.does(verb)
        is_first = around.kind == "method" and self._slot.gap < 3 and not around.is_at_end
        if verb == "received":
            return around.kind in ("method", "lambda") and around.is_at_start
        if is_ahead:
            is_any_work = is_first and (stem(verb) in _ANY_WORK or verb == "starting")
            is_early = not around.is_at_end and all(outer.position < 3 for outer in block.enclosing())
            return deed_of(around.after).may_do(verb, thing) or is_any_work or (is_the_work and is_early)
        done = around.before or (*around.lead_in, around.header if around.kind == "then" else "")
        is_late = bool(around.before) and (around.is_at_end or around.after[0].startswith("return"))
        return deed_of(done).may_do(verb, thing) or (is_the_work and is_late)

    def _restates(self, text: str, code: list[str]) -> bool:
        """Whether all before the first preposition is in that code, or in the comment beside it."""
        said = words(re.split(r" (?:for|of|in|with) ", text, maxsplit=1)[0])
        known = stems([*code, remark(self._slot)])
        return not unknown(said, known) and is_among(said[-1], known) if said else False

    def _has_its_sign(self, text: str) -> bool:
        is_negated = self._around.header.startswith("(!")
        return not re.search(r"&&|\|\||[<>=]", self._around.header) and is_negated == ("not" in words(text))
