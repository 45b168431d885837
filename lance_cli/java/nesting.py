"""The limit on nesting, which keeps every recursive analysis within Python's stack."""

from tree_sitter import Node

from lance_cli.errors import LanceError

MAX_DEPTH = 100

_SELECTORS = frozenset({"method_invocation", "field_access", "array_access"})
# A chain leans to one side. For each kind of link: the child that continues it, and what that can be.
_CHAINS = {
    "binary_expression": (0, {"binary_expression"}),
    "if_statement": (-1, {"if_statement"}),
    "ternary_expression": (-1, {"ternary_expression"}),
    **dict.fromkeys(_SELECTORS, (0, _SELECTORS)),
}


def check_depth(root: Node) -> None:
    """Chains of `else if`, of operators and of calls count as one level, however long they are."""
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise LanceError(
                f"line {node.start_point[0] + 1} is nested beyond the limit of {MAX_DEPTH} levels"
            )
        children = node.children
        side, kinds = _CHAINS.get(node.type, (0, ()))
        is_chained = (
            kinds and children[side].type in kinds and (side == 0 or children[-2].type in ("else", ":"))
        )
        link = children[side] if is_chained else None
        # A subtree is no deeper than it has nodes, which spares nearly all of them the visit.
        pending += [
            (part, depth if part is link else depth + 1)
            for part in children
            if part.descendant_count + depth > MAX_DEPTH
        ]
