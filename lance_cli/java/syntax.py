"""Small helpers over tree-sitter's Java trees."""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor

JAVA = Language(tree_sitter_java.language())
_PARSER = Parser(JAVA)

TYPE_DECLARATIONS = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)
CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})
METHODS = CONSTRUCTORS | {"method_declaration"}
LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
TRIES = frozenset({"try_statement", "try_with_resources_statement"})
BLOCKS = frozenset({"block", "constructor_body"})
TYPE_BODIES = frozenset({"class_body", "enum_body", "interface_body", "annotation_type_body"})
RUNS_CODE = frozenset({"method_invocation", "object_creation_expression"})
NESTED_BODIES = frozenset({"lambda_expression", "class_body", "switch_expression"})

_BETWEEN_STATEMENTS = frozenset({"{", "}", ":", "switch_label", "line_comment", "block_comment"})

STRING = r'"(?:\\.|[^"\\\n])*"'
COMMENT_OR_LITERAL = re.compile(
    rf'"""(?:\\.|[^\\])*?"""|{STRING}|\'(?:\\.|[^\'\\\n])+\'|//[^\n]*|/\*.*?(?:\*/|$)', re.S
)
_KEEPS_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_$" else 32 for byte in range(256)
)
IDENTIFIER = re.compile(r"(?:[^\W\d]|\$)[\w$]*")


def parse(code: bytes) -> Node:
    return _PARSER.parse(code).root_node


def text(node: Node | None) -> str:
    return "" if node is None else (node.text or b"").decode()


def child(node: Node, field: str) -> Node:
    """A child that the grammar guarantees."""
    found = node.child_by_field_name(field)
    assert found is not None, f"{node.type} without {field}"
    return found


def field_text(node: Node, field: str) -> str:
    found = node.child_by_field_name(field)
    return "" if found is None else (found.text or b"").decode()


def parts(node: Node) -> list[Node]:
    """Named children without comments."""
    return [part for part in node.named_children if not part.is_extra]


def part_of_type(node: Node, kind: str) -> Node | None:
    return next((part for part in node.named_children if part.type == kind), None)


def statements(container: Node) -> list[Node]:
    """The statements of a block or a switch group, empty ones included."""
    return [part for part in container.children if part.type not in _BETWEEN_STATEMENTS]


def unwrap(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def arguments(call: Node) -> list[Node]:
    return parts(child(call, "arguments"))


def outermost(node: Node, kinds: Container[str]) -> Iterator[Node]:
    """Descendants of the given kinds in source order, without looking inside them."""
    pending = [node]
    while pending:
        current = pending.pop()
        if current.type in kinds:
            yield current
        else:
            pending += current.named_children[::-1]


def ancestors(node: Node, root: Node) -> list[Node]:
    """From `root` down to the node's parent. Asking each node for its parent would be quadratic."""
    found = []
    current: Node | None = root
    while current is not None and current != node:
        found.append(current)
        current = current.child_with_descendant(node)
    return found


def variable_name(node: Node) -> str:
    """`x` or `this.x` for an expression that is just that; otherwise empty."""
    node = unwrap(node)
    if node.type == "field_access" and child(node, "object").type == "this":
        return f"this.{field_text(node, 'field')}"
    return text(node) if node.type == "identifier" else ""


def has_parameters(method: Node) -> bool:
    return bool(parts(child(method, "parameters")))


def operands(node: Node, operator: str) -> list[Node]:
    """`a + b + c` as a flat list. A loop, because real chains run to thousands."""
    found = []
    while node.type == "binary_expression" and child(node, "operator").type == operator:
        found.append(child(node, "right"))
        node = child(node, "left")
    return [node, *reversed(found)]


@cache
def _query(pattern: str) -> Query:
    return Query(JAVA, pattern)


def captures(pattern: str, node: Node) -> list[Node]:
    """The nodes that a tree-sitter query captures as `@it`, in source order."""
    found = QueryCursor(_query(pattern)).captures(node).get("it", [])
    return sorted(found, key=lambda match: match.start_byte)


def modifiers(declaration: Node) -> frozenset[str]:
    """Keywords, and annotations as `@Name` as written."""
    first = declaration.child(0)
    if first is None or first.type != "modifiers":
        return frozenset()
    return frozenset(
        f"@{field_text(part, 'name')}" if part.type.endswith("annotation") else part.type
        for part in first.children
    )


def is_static(member: Node) -> bool:
    is_implicitly = member.type in ("static_initializer", "enum_constant", "constant_declaration")
    return is_implicitly or "static" in modifiers(member)


def returned_name(method: Node) -> str:
    """`x`, for a method whose whole body is `return x;` or `return this.x;`."""
    body = method.child_by_field_name("body")
    listed = statements(body) if body else []
    is_return = len(listed) == 1 and listed[0].type == "return_statement"
    return "".join(map(variable_name, parts(listed[0]))).removeprefix("this.") if is_return else ""


def words_in(code: bytes) -> set[str]:
    """Quickly, every identifier, along with the words of comments and literals."""
    return {word.decode() for word in set(code.translate(_KEEPS_WORDS).split())}


def bare_code(source: str) -> str:
    """Code with its comments and literals blanked."""
    return COMMENT_OR_LITERAL.sub(" ", source)


def without_comments(source: str) -> str:
    return COMMENT_OR_LITERAL.sub(lambda found: " " if found[0][0] == "/" else found[0], source)


@lru_cache(maxsize=1 << 14)
def erased(type_name: str) -> str:
    """`java.util.List<String>[]` gives `java.util.List[]`."""
    return re.sub(r"<.*>|@\w+\s|\s", "", type_name, flags=re.S)


def type_arguments(type_name: str) -> list[str]:
    """`Map<String, ? extends List<T>>` gives `String` and `List<T>`."""
    found, depth = [""], 0
    for character in type_name.partition("<")[2].rpartition(">")[0]:
        depth += (character == "<") - (character == ">")
        if character == "," and not depth:
            found.append("")
        else:
            found[-1] += character
    return [re.sub(r"^\s*\?\s*(?:extends|super)\b", "", written).strip() for written in found if written]


def simple_name(type_name: str) -> str:
    return erased(type_name).rpartition(".")[2]
