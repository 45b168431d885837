"""The values that could tell a reader which thing a message is about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from lance_cli.java import printable, syntax, types
from lance_cli.java.outline import Block
from lance_cli.java.slots import Slot
from lance_cli.java.types import Type
from lance_cli.java.values import Values
from lance_cli.propose.deeds import PARSES_A_NUMBER
from lance_cli.propose.situation import Situation, parameter_names, tried_steps

_LISTED = 10
_LOOKED_BACK = 6  # statements in each block
_EXAMINED = 40  # keeps the cost for a huge method bounded
_MACHINERY = re.compile(
    r"(?:Service|Manager|Factory|Executor|Client|Dao|DAO|Repository|Handler|Mapper|Listener|Provider|Helper|Utils?|Lock|Latch"
    r"|Context|Callback|Registry|Loader|Parser|Template|Scheduler|(?<!String)Builder|Servlet\w+)$"
)
_PRINTS_BRIEFLY = re.compile(
    r"(?:Big|Atomic)?(?i:int|integer|long|short|byte|float|double|decimal|number|char|character)|\w*(?:String"
    r"|I[Dd]|Name|Type|Kind|State|Status|Mode|Level|Version|Key|Path|File|UR[ILil]|Address|Partition|Offset"
    r"|Position|Unit|Duration|Instant|Date|Time|Timestamp|Locale|Charset|Class|Method|Field|Thread|Channel)"
)
_FEW_FIELDS = 3
_VALUE = re.compile(r"(?<![\w$.])(?:this\.)?([a-z_][\w$]*)(\(\))?((?:\.\w+\(\)){0,2})(?![\w$(])")
AS_TEXT = re.compile(r"\.(?:trim|strip|toString)\(\)")
_ARGUMENT = re.compile(r"(?<=[(,]) ?(?:\(\w+\) ?)?(?:this\.)?([\w.]+(?:\(\))?)[,)]")
_CONSTANT = re.compile(r"(?<![\w$.])[A-Z][A-Z\d]+(?:_[A-Z\d]+)+\b")
_IDENTITY = re.compile(r"(?:^|[a-z](?=[A-Z]))(?i:id|name|path|address|topic)$")
_ASSIGNED = re.compile(r"(?<![\w.])(this\.)?(\w+) = ")
_READS_A_DOCUMENT = re.compile(
    r"\b(?:readTree|readValue|from(?:Json|JSON|Xml|XML|Yaml)\w*|parse(?:Object|Array|String|Json|Xml)\w*"
    r"|unmarshal\w*|deserialize\w*|toJsonNode|new JSON(?:Object|Array)"
    r"|(?i:\w*(?:json|xml|yaml)\w*)(?:\(\))?\.(?:parse|load)\w*)\("
)
_NAMES_A_SOURCE = re.compile(r"(?:^|\.|(?=[A-Z]))(?i:id|name|path|file|type|topic|ur[il])(?:\(\))?$")
_TEXTS = ("String", "CharSequence", "StringBuilder", "Object")


def is_machinery(type_name: str | None) -> bool:
    """Whether a value tells a reader nothing, or may not be logged at all."""
    return type_name is None or bool(_MACHINERY.search(syntax.simple_name(type_name)))


def values_in(heads: Sequence[str]) -> list[str]:
    found = _VALUE.findall(syntax.bare_code(" ; ".join(heads)))
    return [value for name, call, chain in found for value in (name + call + chain, name + call)]


def unfilled(tried: Sequence[str]) -> list[str]:
    """The variables that failed code was to fill, and did not read. They tell nothing."""
    assignments = (found for head in tried for found in re.findall(r"(\w+) = (?=(.*))", head))
    return [name for name, given in assignments if name not in values_in([given])]


def _cleared(slot: Slot) -> Iterator[str]:
    """The variables that were set to null on the way to a slot, and not to anything since."""
    assigned: set[str] = set()
    gap, hiding = slot.gap, parameter_names(slot.method)
    for around in slot.block.enclosing():
        for step in reversed(around.steps[max(0, gap - _LOOKED_BACK) : gap]):
            if step.blocks:
                return  # it may assign anything
            targets = _ASSIGNED.findall(syntax.bare_code(step.head))
            names = {name for is_field, name in targets if not (is_field and name in hiding)}
            if step.head.endswith(" = null;") and "," not in step.head:
                yield from names - assigned
            assigned |= names
        if around.kind not in ("then", "else", "case", "try", "synchronized", "bare"):
            return
        assigned.update(name for _, name in _ASSIGNED.findall(around.header))
        gap = around.position


def _documents(catch: Block) -> Iterator[str]:
    """What a parser of JSON or the like has refused. Nobody knows what is in it."""
    for step in tried_steps(catch):
        if _READS_A_DOCUMENT.search(step.head):
            given = inputs([re.sub(r"\.getBytes\([\w.]*\)", "", step.head)])
            yield from (value for value in given if not _NAMES_A_SOURCE.search(value))


def unfit_values(slot: Slot) -> set[str]:
    """Those that the gate allows, but that would tell a reader nothing or too much in this place."""
    catch = slot.block.catch
    documents = filter(slot.values().allows, _documents(catch)) if catch else ()
    texts = (value for value in documents if slot.values().type_of(value) in _TEXTS)
    return {*_cleared(slot), *texts}


def inputs(tried: Sequence[str]) -> list[str]:
    """What the code hands to its calls, as it is or as text."""
    return _ARGUMENT.findall(AS_TEXT.sub("", syntax.bare_code(" ".join(tried))))


def _prints_well(kind: Type) -> bool:
    """Not as `Job@1b6d3586`, nor as a whole collection or configuration, which may hold anything."""
    if kind.written.lower() == "boolean" or printable.is_collection(kind):
        return False
    is_brief = bool(_PRINTS_BRIEFLY.fullmatch(kind.simple_name))
    if (own := kind.declaration) is None or own.kind == "enum":
        return is_brief or own is not None
    held = [field.type for field in own.visible_fields.values() if field and not field.is_static]
    is_small = len(held) <= _FEW_FIELDS and all(map(_PRINTS_BRIEFLY.fullmatch, held))
    return (is_brief or is_small) and "toString" in printable.printing(kind).calls


def _identities(name: str, kind: Type) -> list[str]:
    """The getters that may say which object it is, or how many."""
    if printable.is_collection(kind):
        return [f"{name}.size()"]
    own = None if is_machinery(kind.written) else kind.declaration
    if own is None:
        return [f"{name}.getName()"] if kind.simple_name in ("Class", "Method", "Field", "Thread") else []
    fields = sorted(filter(_IDENTITY.search, own.visible_fields), key=len)[:2]
    return [f"{name}.{call}()" for field in fields for call in (f"get{field[0].upper()}{field[1:]}", field)]


def _telling(candidates: Iterable[str], values: Values, numerals: Sequence[str]) -> Iterator[str]:
    """`numerals` were meant to be numbers, whatever their type."""
    for written in islice(candidates, _EXAMINED):
        value = written.removesuffix(".toString()")
        if (kind := values.printed_type(value)) and (_prints_well(kind) or value in numerals):
            yield value
        elif variable := values.readable(value):
            yield from filter(values.allows, _identities(value, types.type_of(variable)))


def shortlist(slot: Slot, around: Situation) -> list[str]:
    """Those that the closest code uses come first."""
    block, values = slot.block, slot.values()
    tried = [step.head for step in tried_steps(block.catch or block)[:12]]
    close = [
        *around.lead_in * (around.kind == "catch"),
        *around.after[:1],
        *around.before[::-1],
        around.header,
    ]
    close += [*tried, *around.lead_in, *around.after[1:]]
    outer = [outer.header for outer in islice(block.enclosing(), 1, 5)]
    parameters = around.parameters
    fields = islice(slot.method.owner.visible_fields, 10 * _EXAMINED)
    candidates = dict.fromkeys(
        [
            *values_in(close),
            *_CONSTANT.findall(syntax.bare_code(" ".join(close)))[:2],
            *parameters,
            *values_in(outer),
            *values.local_names()[:8],
            *islice((field for field in fields if field[0].islower() and _IDENTITY.search(field)), 3),
        ]
    )
    unfit = unfit_values(slot)
    for idle in ("this", *unfilled(tried), *unfit):
        candidates.pop(idle, None)
    parsed = [head[found.end() :] for head in tried if (found := PARSES_A_NUMBER.search(head))]
    telling = dict.fromkeys(_telling(candidates, values, inputs(parsed)))
    return [value for value in telling if AS_TEXT.sub("", value) not in unfit][:_LISTED]
