"""What the code after some place dereferences first.

If that is null, the code throws a NullPointerException before it has had any effect. So a log statement
that dereferences it too changes nothing.
"""

from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.syntax import child, field_text, parts, text
from lance_cli.patterns import regex

_CATCHES_NULL_POINTER = regex(r"\b(?:Throwable|(?:Runtime|NullPointer)?Exception)\b")
_EMPTY_CONTAINER = regex(
    r"new (?:(?:Array|Linked)List|(?:Linked)?Hash(?:Map|Set)|StringBuilder)(?:<.*>)?\(\)"
)
_INERT = regex(r"\w*(?:identifier|literal|_type|comment)|modifiers|this|true|false|type_arguments|dimensions")
_DEREFERENCES = {"method_invocation": "object", "field_access": "object", "array_access": "array"}
_PASS_THROUGH = frozenset(
    {"local_variable_declaration", "variable_declarator", "argument_list", "parenthesized_expression",
     "unary_expression"}
)  # fmt: skip
_ACT_AFTER_PARTS = frozenset(
    {"expression_statement", "return_statement", "throw_statement", "object_creation_expression"}
)
# These are sure to evaluate one part first. What follows may throw, or not happen.
_FIRST_PART = {
    **dict.fromkeys(
        ("if_statement", "while_statement", "switch_expression", "ternary_expression"), "condition"
    ),
    **dict.fromkeys(("binary_expression", "instanceof_expression"), "left"),
    **dict.fromkeys(("cast_expression", "enhanced_for_statement"), "value"),
}
_LONGEST_CHAIN = 200  # bytes
_MOST_NODES = 200


def dereferenced_first(statements: Sequence[Node], is_harmless: Callable[[str], bool]) -> set[str]:
    """Variables and chains. `is_harmless` tells which chains can be passed on the way."""
    declared = {
        field_text(declarator, "name")
        for statement in statements
        for declarator in statement.children_by_field_name("declarator")
    }
    found: set[str] = set()
    for target, whole in _dereferences(statements):
        if _spelled(target).partition(".")[0] in declared:
            break
        found.add(_spelled(target))
        if not is_harmless(_spelled(whole)):
            break
    return found - {""}


def catches_null_pointer(caught_type: str) -> bool:
    return bool(_CATCHES_NULL_POINTER.search(caught_type))


def _spelled(node: Node | None) -> str:
    is_short = node is not None and node.end_byte - node.start_byte < _LONGEST_CHAIN
    return "".join(text(syntax.unwrap(node)).split()) if node and is_short else ""


def _dereferences(statements: Sequence[Node]) -> Iterator[tuple[Node | None, Node | None]]:
    """In the order of evaluation: a receiver, and the call or access that is made on it."""
    pending = [(statement, False) for statement in reversed(statements)]
    for _ in range(_MOST_NODES):
        if not pending:
            return
        node, is_due = pending.pop()
        kind = node.type
        if is_due and kind in _DEREFERENCES:
            yield node.child_by_field_name(_DEREFERENCES[kind]), node
        elif is_due:
            yield child(node, "value") if kind == "enhanced_for_statement" else None, None
        elif kind == "object_creation_expression" and _EMPTY_CONTAINER.fullmatch(text(node)):
            continue
        elif kind in _PASS_THROUGH or (kind == "binary_expression" and _is_total(node)):
            pending += [(part, False) for part in reversed(node.named_children)]
        elif kind in _FIRST_PART:
            pending += [(node, True), (child(node, _FIRST_PART[kind]), False)]
        # `a[i] = f()` calls `f` before it looks at `a`.
        elif kind == "assignment_expression" and syntax.variable_name(child(node, "left")):
            pending += [(node, True), (child(node, "right"), False)]
        elif kind == "try_statement" and _lets_null_pointer_pass(node):
            pending += [(node, True), *((first, False) for first in _first_unless_declaration(node))]
        elif syntax.variable_name(node) or _INERT.fullmatch(kind):
            continue
        elif kind in _DEREFERENCES or kind in _ACT_AFTER_PARTS:
            pending += [(node, True), *((part, False) for part in reversed(node.named_children))]
        else:
            return


def _is_total(operation: Node) -> bool:
    return field_text(operation, "operator") not in ("&&", "||", "/", "%")


def _lets_null_pointer_pass(attempt: Node) -> bool:
    return all(
        clause.type == "catch_clause" and not catches_null_pointer(text(parts(clause)[0]))
        for clause in parts(attempt)[1:]
    )


def _first_unless_declaration(attempt: Node) -> list[Node]:
    """A declaration of several variables could hide a field from the later ones."""
    first = parts(child(attempt, "body"))[:1]
    return [node for node in first if len(node.children_by_field_name("declarator")) < 2]
