"""Plain messages that only restate the code, for when no better one can be trusted."""

import re
from collections.abc import Iterator, Sequence

from lance_cli.java import syntax
from lance_cli.propose.situation import Situation, calls_in
from lance_cli.statement import Statement
from lance_cli.words import words

_SHOWN_VALUES = 2
_VERB = re.compile(
    r"accept|acquire|add|apply|bind|build|cancel|check|clean|clear|close|commit|compile|connect|convert|copy|create"
    r"|decode|delete|deploy|deserialize|destroy|disconnect|download|encode|execute|export|extract|fetch|find|flush"
    r"|generate|get|handle|import|initialize|insert|install|invoke|list|load|merge|move|open|parse|persist|process"
    r"|publish|query|read|receive|refresh|register|release|reload|remove|rename|render|resolve|restore|retrieve"
    r"|run|save|schedule|send|serialize|set|start|stop|store|submit|unregister|update|upload|validate|verify|write"
)
_PROSE = re.compile(
    r'[(,=] ?"([A-Z][^"\\]* [^"\\]* [^"\\]*)"(?: \+ ([\w.]+(?:\(\))?))?(?: ?\+ "[.\'!]+")?[,);]'
)
_CONTROL = re.compile(r"(?:if|for|while|do|try|switch|throw)\b")


def _attempt(around: Situation) -> str | None:
    """What a `try` with one action was doing: "close writer" for `writer.close()`."""
    if len(around.lead_in) != 1 or len(calls := calls_in(around.lead_in[0])) == 0:
        return None
    action = words(calls[0])
    if not action or not _VERB.fullmatch(action[0]) or (action[0] == "get" and len(calls) > 1):
        return None
    if len(action) > 1:
        return " ".join(action)
    # `Files.delete(file)` acts on its argument, `writer.close()` on its receiver.
    found = re.search(
        rf"\b([a-z]\w\w+)\.{calls[0]}\(\)|\b{calls[0]}\((?:this\.)?([a-z]\w\w+)[,)]", around.lead_in[0]
    )
    return " ".join([*action, *words(found[1] or found[2])]) if found else None


def _failure(around: Situation) -> str:
    if around.header.startswith(("InterruptedException", "final InterruptedException")):
        return f"Interrupted in {around.method_name}"
    attempt = _attempt(around)
    name = words(around.method_name)
    if not attempt and around.is_whole_method and len(name) > 1 and _VERB.fullmatch(name[0]):
        attempt = " ".join(name)
    return f"Failed to {attempt}" if attempt else f"Exception in {around.method_name}"


def _condition(around: Situation) -> str | None:
    """A test of one value, in words."""
    header = re.sub(r"^\(null ([!=]=) (.*)\)$", r"(\2 \1 null)", around.header)
    test = re.fullmatch(r"\((!?)(?:this\.)?([\w.()]+?)(?: ([!=])= null|\.(is[A-Z]\w*|exists)\(\))\)", header)
    if test is None or around.kind not in ("then", "else"):
        return None
    holds = (around.kind == "then") != (test[1] == "!" or test[3] == "!")
    if test[4] == "exists":
        return f"{test[2]} {'exists' if holds else 'does not exist'}"
    return f"{test[2]} is {'' if holds else 'not '}{' '.join(words(test[4] or 'isNull')[1:])}"


def _lead(around: Situation) -> str:
    name = around.method_name
    if around.kind == "catch":
        return _failure(around)
    if around.is_at_start and (condition := _condition(around)):
        return f"{condition} in {name}"
    if around.kind == "method" and (around.is_at_start or around.is_at_end):
        return f"{'Entering' if around.is_at_start else 'Leaving'} {name}"
    for verb, heads in (("Calling", around.after[:1]), ("Called", around.before[-1:])):
        called = [call for head in heads if not _CONTROL.match(head) for call in calls_in(head)[:1]]
        if called and (action := words(called[0])) and _VERB.fullmatch(action[0]) and len(action) > 1:
            return f"{verb} {called[0]} in {name}"
    is_short = len(around.header) < 60 and '"' not in around.header
    if around.kind in ("then", "else") and around.is_at_start and is_short:
        return f"Condition {around.header} is {'true' if around.kind == 'then' else 'false'} in {name}"
    return f"In {name}"


def own_explanation(around: Situation, level: str) -> Statement | None:
    """The sentence that a branch is about to throw or hand on."""
    found = (
        _PROSE.search(around.after[0]) if around.after and around.kind in ("catch", "then", "else") else None
    )
    if found is None or _CONTROL.match(around.after[0].removeprefix("throw")):
        return None
    value = found[2] and found[2].removeprefix("this.")
    return Statement(level, (found[1], ""), (value,)) if value else Statement(level, (found[1].rstrip(": "),))


def plain_statements(around: Situation, level: str, simple_values: Sequence[str]) -> Iterator[Statement]:
    """From the most telling to one that is fit to print anywhere."""
    lead = _lead(around)
    # Neither a variable that is tested for null nor one that a failed call was to fill tells anything.
    idle = syntax.IDENTIFIER.findall(around.header) if "null" in around.header else []
    idle += re.findall(r"(\w+) = ", " ".join(around.lead_in)) if around.kind == "catch" else []
    values = tuple([value for value in simple_values if value not in idle][:_SHOWN_VALUES])
    if values:
        labels = [f"{', ' if index else lead + ': '}{value}=" for index, value in enumerate(values)]
        yield Statement(level, (*labels, ""), values)
    yield Statement(level, (lead,))
    yield Statement(level, ("Caught an exception" if around.kind == "catch" else "Reached this point",))
