"""Tells a fluent message from a true one, as far as the code around the slot can show."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from lance_cli.java import syntax
from lance_cli.java.blocks import exit_of
from lance_cli.java.declarations import Variable
from lance_cli.java.outline import Block, Step
from lance_cli.java.secrets import ends_in_secret_name, is_secret_name
from lance_cli.java.slots import Slot
from lance_cli.propose import grounding
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.grounding import stem
from lance_cli.propose.shortlist import AS_TEXT, unfit_values
from lance_cli.propose.situation import calls_in, polarity
from lance_cli.propose.sketch import remark
from lance_cli.propose.verbs import ATTEMPT
from lance_cli.statement import Statement
from lance_cli.words import words

_VARIABLES = 200  # keeps the cost for a huge method bounded
_FAILURE = re.compile(
    r"\b(?:fail\w*|error|exception|unable|cannot|can t|could not|couldn t|problem|invalid|unexpected)\b"
)
_ABSENCE = re.compile(
    r"\b(?:not found|no|(?<!not )null|missing|not exist\w*|doesn t exist|(?<!not )empty|not find|not set)\b"
)
_NOT_FOUND = re.compile(r"\b(?:not found|could not find|no \w+(?: \w+)? found|not exist\w*|doesn t exist)\b")
_MISSES = re.compile(
    r"NotFound|NoSuch|Empty|Missing|Unknown|No[A-Z]|Null|(?<!Already)Exist|Naming|Bounds|IllegalArgument"
)
_SUCCESS = re.compile(r"(?<!not )(?<!to )\b(?:success\w*|succeeded|done|completed?|finished)\b")
_PRESENCE = re.compile(r"^found\b|\balready exists\b|\bnot null\b")
_ACTION = re.compile(
    r"\b(?:(?:fail\w*|unable|trying|about) to|(?:could|can) ?not|(?:couldn|can) t) (\w+)"
    r"|(?:^|\b(?:error|exception|while|when|successfully) )(\w{2,}(?:ing|ed))\b"
)
_COMPARES = re.compile(r"[<>]|[=!]= (?!null)|&&|\|\|")
_WAITED_IN_VAIN = re.compile(r"^\(!.*\b(?:await\w*|tryLock|tryAcquire|waitFor)\(")
_NEGATIVE_TEST = re.compile(
    r"(?i)!|[<>=]=?|null|empty|blank|missing|absent|no[nt]?(?-i:[A-Z_]|\b)|without|un[a-z]+ed"
)
_TROUBLE = re.compile(r"(?i)fail|error|exception|throwable|invalid|reject|abort|timeout|cause|fatal|problem")
_TESTS_FOR_TROUBLE = re.compile(
    r"(?i)(?:fail(?:ed|ure)?|error|exception|throwable|cause|rejected)s?(?![a-z])"
)
_LOOKS_BACK = re.compile(r"(?i)^(?:on|after|post|handle|notify)|ed$|complet|success|done|finish")
_NO_VERB = re.compile(
    r"^(?:is|has|can|on|to|as|of|new|do|pre|post|next|for|with|from|value|internal)$|ed$|[^s]s$"
)
_TIMED = grounding.stems(["timeout"])
_STATES = frozenset(
    {"called", "received", "requested", "invoked", "failed", "started", "entered", "required"}
)


def _stems(steps: Sequence[Step]) -> frozenset[str]:
    heads = [step.head for step in steps]
    heads += [inner.head for step in steps for block in step.blocks for inner in block.steps[:10]]
    return grounding.stems(heads)


def _general_words(exemplar: Exemplar) -> list[str]:
    """Its words, but for those taken from its own code: they are true of that code alone."""
    own = {stem(term[1:]) for term in exemplar.site.terms if term[0].islower()}
    return [word for word in words(exemplar.statement.template) if stem(word) not in own]


class Truth:
    def __init__(self, slot: Slot, believed: Sequence[Exemplar]) -> None:
        """`believed` are the project's own statements in code so like this that their claims hold here."""
        self._slot, self._block, self._gap = slot, slot.block, slot.gap
        self._claimable = {word for exemplar in believed for word in _general_words(exemplar)}
        self._branch = next(
            around for around in slot.block.enclosing() if around.kind not in ("try", "synchronized", "bare")
        )
        self._polarity = polarity(self._branch.kind, self._branch.header)

    def objection(self, statement: Statement) -> str | None:
        """What is untrue about a statement here, if anything."""
        said = " ".join(
            word
            for piece in statement.texts
            for word in words(re.sub(r"\b\w*[a-z][A-Z]\w*|\w+\(\)", "", piece))
        )
        if len(set(statement.values)) < len(statement.values):
            return "repeats a value"
        if any(AS_TEXT.sub("", value) in self.unfit for value in statement.values):
            return "prints a value that is null by now, or a document that could not be parsed"
        if self.repeats_a_secret(statement):
            return "repeats a literal that may be a secret"
        if not self._claimable.issuperset(grounding.ungrounded(statement, self._evidence)):
            return "names something that is not there"
        if not self._claimable.issuperset(self._foreign_actions(said)):
            return "names an action that is not taken"
        if self._is_said_already(statement):
            return "says what the method says elsewhere"
        if (_FAILURE.search(said) or _ABSENCE.search(said)) and not self._may_have_failed:
            return "reports a failure on the path of success"
        if (
            _SUCCESS.search(said.partition(" while ")[0])
            and not _FAILURE.search(said)
            and (self._polarity == "catch" or self._is_before_the_work)
        ):
            return "reports a success too early, or on failure"
        if self._is_plain_test and (_ABSENCE if self._polarity == "present" else _PRESENCE).search(said):
            return "says the opposite of the condition"
        if self._polarity == "catch" and _NOT_FOUND.search(said) and not _MISSES.search(self._branch.header):
            return "blames an absence for another kind of exception"
        if self._denies_the_condition(said):
            return "says the opposite of the condition"
        if self._is_mistimed(said.split()):
            return "has the wrong tense"
        return None

    def repeats_a_secret(self, statement: Statement) -> bool:
        """All of such a literal, or a word that the code has nowhere else."""
        if not self._secrets:
            return False
        said = words(statement.template)
        own_words = grounding.unknown(said, grounding.stems(map(syntax.bare_code, self.subject)))
        return any(
            f" {' '.join(secret)} " in f" {' '.join(said)} " or not set(secret).isdisjoint(own_words)
            for secret in self._secrets
        )

    def guesses_a_failure(self, statement: Statement) -> bool:
        """Outside a catch, "Failed to send" needs the failing side of a test of it."""
        branch, attempt = self._branch, ATTEMPT.match(statement.template)
        if self._block.catch or not (attempt or statement.template.startswith("No ")):
            return False
        is_test = branch.kind in ("then", "else")
        if is_test and _TESTS_FOR_TROUBLE.search(branch.header):
            return bool(attempt) and self._polarity == "absent" and not _COMPARES.search(branch.header)
        if self._polarity == "present" and not _COMPARES.search(branch.header):
            return bool(attempt) or branch.kind == "else"
        if attempt is None:
            return False
        earlier = branch.parent.steps[max(0, branch.position - 2) : branch.position] if branch.parent else []
        tested = [branch.header, *(step.head for step in earlier)]
        tested += [f"{branch.method.name}()"] * (exit_of(branch) == "return" and self._polarity == "absent")
        done = grounding.stems(call for head in tested for call in calls_in(head))
        return not is_test or bool(grounding.unknown([attempt[1]], done))

    @cached_property
    def verbs(self) -> set[str]:
        """The first words of the method's name, and of the calls nearby that act on something."""
        names = [self._block.method.name, *(call for head in self.subject for call in calls_in(head))]
        phrases = (words(name) for name in names if name[:1].islower())
        return {phrase[0] for phrase in phrases if len(phrase) > 1 and not _NO_VERB.search(phrase[0])}

    @cached_property
    def unfit(self) -> set[str]:
        return unfit_values(self._slot)

    @cached_property
    def subject(self) -> list[str]:
        return grounding.subject(self._block, self._gap)

    @cached_property
    def _evidence(self) -> frozenset[str]:
        """The code near the slot, and the types of the fields and locals that it uses."""
        has_timed_out = self._branch.kind == "then" and _WAITED_IN_VAIN.search(self._branch.header)
        near = grounding.stems([*self.subject, remark(self._slot), "timeout" if has_timed_out else ""])
        in_scope = islice(
            (entry for entry in self._slot.point.scope if isinstance(entry, Variable)), _VARIABLES
        )
        variables = [*in_scope, *self._block.method.owner.fields.values()]
        used = (variable for variable in variables if near.issuperset(map(stem, words(variable.name))))
        return near | grounding.stems(variable.type for variable in used)

    @cached_property
    def _secrets(self) -> list[tuple[str, ...]]:
        """Literals nearby that stand beside a secret's name, as words. The writer has read them."""
        extra, found = self._slot.values().secret_names, []
        for head in self.subject:
            literals = re.findall(rf"{syntax.STRING}|\b\d{{3,}}", head)
            names = syntax.IDENTIFIER.findall(syntax.bare_code(head)) if literals else []
            names += [self._block.method.name] * ("return" in names)
            if any(ends_in_secret_name(" ".join(words(name)), extra) for name in names) or any(
                is_secret_name(literal, extra) for literal in literals
            ):
                found += [literal for literal in literals if not is_secret_name(literal, extra)]
        return list(filter(None, map(words, found)))

    def _is_said_already(self, statement: Statement) -> bool:
        """In this block, in one around it, or in another branch of the same `if`."""
        block, said = self._block, (words(statement.template), statement.values)
        rivals = block.step.blocks if block.step and block.step.kind == "if" else []
        calls = (call for other in (*block.enclosing(), *rivals) for _, call in other.logs)
        return any((words(call.statement.template), call.statement.values) == said for call in calls)

    def _denies_the_condition(self, said: str) -> bool:
        kind, header = self._branch.kind, self._branch.header
        if kind not in ("then", "else") or self._gap > 0:
            return False
        if test := re.fullmatch(r"\((!?)[\w.()]*?\bis([A-Z][a-z]+)(?:\([\w., ]*\))?\)", header):
            claim = re.search(rf"\bis (not )?(?:already |yet )?{test[2].lower()}\b", said)
            if claim and bool(claim[1]) == ((kind == "then") != bool(test[1])):
                return True
        is_match = kind == "then" and not _NEGATIVE_TEST.search(header)
        return is_match and bool(_ABSENCE.search(said))

    def _foreign_actions(self, said: str) -> list[str]:
        """A variable called `archive` is no ground for "Failed to archive"."""
        verbs = [verb for found in _ACTION.findall(said) for verb in found if verb]
        return (
            grounding.unknown(verbs, grounding.actions(self.subject) | (self._evidence & _TIMED))
            if verbs
            else []
        )

    @cached_property
    def _may_have_failed(self) -> bool:
        block, method = self._block, self._block.method
        if any(around.kind in ("catch", "then", "else", "case") for around in block.enclosing()):
            return True
        near = block.steps[max(0, self._gap - 1) : self._gap + 1]
        code = [method.name, *(around.header for around in block.enclosing()), *(step.head for step in near)]
        follows_an_exit = any(
            step.blocks and step.kind in ("if", "loop", "try", "switch")
            for step in block.steps[: self._gap][-1:]
        )
        return follows_an_exit or any(map(_TROUBLE.search, code))

    @property
    def _is_before_the_work(self) -> bool:
        block: Block = self._block
        return (
            block.kind == "method"
            and self._gap == 0
            and len(block.steps) > 0
            and not _LOOKS_BACK.search(block.method.name)
        )

    @property
    def _is_plain_test(self) -> bool:
        """Whether the slot directly follows a test of nothing but whether something is there."""
        is_test = re.fullmatch(
            r"\(!?[\w.()]+(?: [!=]= null|\.(?:exists|isEmpty|isPresent)\(\))\)", self._branch.header
        )
        return self._branch.kind in ("then", "else") and self._gap == 0 and bool(is_test)

    def _is_mistimed(self, said: list[str]) -> bool:
        """Whether it opens with "Deleted" ahead of the deleting, or with "Deleting" after it."""
        verb = next((word for word in said[:2] if word != "successfully"), "")
        if self._polarity == "catch" or verb in _STATES or not verb.endswith(("ed", "ing")):
            return False
        steps, root = self._block.steps, stem(verb)
        before, after = (
            _stems(steps[max(0, self._gap - 8) : self._gap]),
            _stems(steps[self._gap : self._gap + 8]),
        )
        if verb.endswith("ing"):
            return (
                root in before
                and root not in after
                and self._gap == len(steps)
                and self._block.kind == "method"
            )
        is_ahead = root in after or (
            self._is_before_the_work and root in map(stem, words(self._block.method.name))
        )
        is_tested = root in map(stem, words(self._branch.header)) and root not in _stems(
            steps[self._gap :][:1]
        )
        return is_ahead and root not in before and not is_tested
