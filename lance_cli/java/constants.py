"""Constant expressions (JLS 15.29): a loop whose condition is a true one never ends."""

from itertools import islice

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import PRIMITIVES, TypeDeclaration, Variable
from lance_cli.java.scope import Scope, reaches

_NOT_CONSTANT = frozenset(
    {"method_invocation", "array_access", "assignment_expression", "update_expression", "null_literal",
     "instanceof_expression", "object_creation_expression", "array_creation_expression", "array_initializer",
     "switch_expression", "this"}
)  # fmt: skip
_OPERANDS = _NOT_CONSTANT | {"identifier", "field_access"}
_MAX_SEARCH = 100  # keeps a huge method's cost linear


def may_be_constant(variable: Variable) -> bool:
    if not variable.is_final or variable.initial is None or variable.kind not in ("field", "local"):
        return False
    return not any(syntax.outermost(variable.initial, _NOT_CONSTANT))


def is_literal_constant(variable: Variable) -> bool:
    """Whether a variable is a constant for certain, because no other name has a part in it."""
    is_simple = variable.type in PRIMITIVES or variable.type == "String"
    if not is_simple or not variable.is_final or variable.initial is None:
        return False
    return not any(syntax.outermost(variable.initial, _OPERANDS))


def may_be_true_constant(condition: Node, scope: Scope) -> bool:
    if syntax.unwrap(condition).type == "false":
        return False
    for node in syntax.outermost(condition, _OPERANDS):
        is_qualified = node.type == "field_access"
        while node.type == "field_access":
            node = syntax.child(node, "object")
        if node.type != "identifier":
            return False
        known = _variable_named(syntax.text(node), scope)
        if known and (is_qualified or not may_be_constant(known)):
            return False
    return True


def _variable_named(name: str, scope: Scope) -> Variable | None:
    """None, which may be a constant, where the search would be long."""
    is_near = any(entry.name == name for entry in islice(scope, _MAX_SEARCH) if isinstance(entry, Variable))
    if not is_near and any(islice(scope, _MAX_SEARCH, None)):
        return None
    for reach in reaches(scope, name):
        if not isinstance(reach.target, TypeDeclaration):
            return reach.target
        if name in reach.target.visible_fields:
            return reach.target.visible_fields[name]
    return None
