"""Finds what a file itself shows to be secret: by a name, by a key, or by what it is used as."""

import re
from functools import lru_cache
from itertools import pairwise

from tree_sitter import Node

from lance_cli.java import calls, extents, references, secrets, syntax, types
from lance_cli.java.declarations import Unit, Variable
from lance_cli.java.references import Place
from lance_cli.java.syntax import child, field_text, text
from lance_cli.patterns import regex

_KEY = regex(r'"(?:\$\{)?([\w.-]{2,80})(?::[^"]*)?\}?"')
_LABEL = regex(r'(?:([\w.-]+)=\'?|\b(?:Bearer|Basic) )"$')
_ACTS_ON_SECRET = regex(r"(?:send|handle|process|count|delete|remove|replace|revoke|cancel)[A-Z]|nextToken")
_LOGIN_IN_URL = regex(r"://[\w.-]{1,60}:[^/@\s]{1,60}@")
_SETTING = regex(r"[?&;](\w{1,40})=[^&;\"]")
_PLAIN_VALUE = regex(r"|String\w*|CharSequence|Object|(?:byte|char)\[\]|int|long|Integer|Long|UUID")


def _gives_holder(method: str) -> bool:
    return method == "getenv" or secrets.is_holder_name(method)


def _is_telling(name: str, extra: tuple[str, ...]) -> bool:
    is_type = name[0].isupper() and (
        secrets.is_secret_type(name, extra)
        or secrets.is_holder_type(name)
        or name == "Key"
        or secrets.is_secret_annotation(f"@{name}")
    )
    return is_type or secrets.is_secret_name(name, extra) or name in calls.TAKES_SECRET or _gives_holder(name)


@lru_cache(maxsize=1 << 16)
def _may_matter(name: str, extra: tuple[str, ...]) -> bool:
    """One look-up that clears nearly every word of a file."""
    return _is_telling(name, extra) or secrets.is_secret_file(name, extra) or secrets.is_session_id(name)


class Origins:
    def __init__(self, unit: Unit) -> None:
        self.secrets: list[Variable] = []
        self.holders: list[Variable] = []
        self.sources: list[Variable] = []  # a secret is taken out of each
        self.expressions: list[Node] = []
        self.holding_expressions: list[Node] = []
        self.agents: list[Node] = []  # text that comes of one is a secret
        self._unit, self._extra = unit, unit.project.secret_names
        self._known: set[int] = set()
        self._used_as_secret: list[Node] = []
        for declared in unit.named_types:
            for field in declared.fields.values():
                self._check(field)
        for name in sorted(name for name in syntax.words_in(unit.code) if _may_matter(name, self._extra)):
            if secrets.is_secret_file(name, self._extra):
                for node in extents.occurrences(name, unit, unit.root):
                    self._read_file(node)
            if _is_telling(name, self._extra) or self._is_secret(name):
                for node in extents.occurrences(name, unit, unit.root):
                    self._read_name(name, node)
        if secrets.signs_in_by_address(unit):
            for name in (*secrets.ADDRESS_TYPES, "setURI"):
                for node in extents.occurrences(name, unit, unit.root):
                    self._read_address(name, node)
        for literal in syntax.captures("(string_literal) @it", unit.root):
            self._read_literal(literal)
        while self._used_as_secret:
            self._trace_back(self._used_as_secret.pop())

    def _is_secret(self, name: str) -> bool:
        return secrets.is_secret_name(name, self._extra) or secrets.is_login_session(name, self._unit)

    def _check(self, variable: Variable) -> None:
        if secrets.is_declared_secret(variable):
            self._add(variable)
        elif secrets.is_holder_type(variable.type) or (
            secrets.is_holder_name(variable.name) and not secrets.is_split(variable)
        ):
            self.holders.append(variable)

    def _add(self, variable: Variable | None) -> None:
        """A variable that is a secret, and so whatever it is filled from."""
        if variable is None or variable.node.id in self._known or variable.type in ("boolean", "Boolean"):
            return
        self._known.add(variable.node.id)
        self.secrets.append(variable)
        if variable.unit is self._unit:
            self._used_as_secret += references.values_given_to(variable, self._unit)

    def _read_name(self, name: str, node: Node) -> None:
        place = Place(node, self._unit).within_depth()
        parent = place.path[-1]
        if place.owner is None:
            return
        flow = place.flow()
        if flow and flow.root.id not in self._known:
            self._known.add(flow.root.id)
            for variable in (variable for named in flow.variables.values() for variable in named):
                self._check(variable)
        if parent.type == "object_creation_expression" or (
            parent.type == "method_invocation" and parent.child_by_field_name("name") == node
        ):
            self._read_call(name, parent)
        elif not self._is_secret(name):
            return
        elif parent.type == "method_declaration" and node.type == "identifier" and self._accepts_secret(name):
            for parameter in syntax.parts(child(parent, "parameters"))[-1:]:
                self._used_as_secret += parameter.children_by_field_name("name")
        elif parent.type in ("field_access", "method_reference") and parent.children[-1] == node:
            self._read_member(name, parent, place)
        elif extents.is_variable_use(node, parent):
            if meant := place.variable(name):
                self._check(meant)
            elif not name[0].isupper() or name.isupper():
                self._read_foreign(name, node)

    def _read_address(self, name: str, node: Node) -> None:
        """The addresses of a method, and the text that `new URL(text)` or `URI.create(text)` is given."""
        self._read_name(name, node)
        call = (
            node.parent.parent
            if node.parent and node.parent.type == "scoped_type_identifier"
            else node.parent
        )
        if call and call.type in ("object_creation_expression", "method_invocation"):
            self._used_as_secret += syntax.arguments(call)[:1]

    def _read_member(self, name: str, access: Node, place: Place) -> None:
        """`this.password`, `user.password`, `User::getPassword` or `Keys.PASSWORD`."""
        qualifier = access.children[0]
        holder = place.owner if qualifier.type == "this" else None
        if qualifier.type == "identifier":
            holder = self._unit.resolve(text(qualifier), place.owner)
        field = holder.visible_fields.get(name) if holder else None
        if field is None or secrets.is_declared_secret(field):
            self._read_foreign(name, access)
            self._used_as_secret += references.assigned_to(access)

    def _read_foreign(self, name: str, value: Node) -> None:
        """A constant from another file that a map or a configuration is asked for is a key."""
        listed = value.parent if name.isupper() else None
        call = listed.parent if listed and listed.type == "argument_list" else None
        given = syntax.arguments(call) if call else []
        if (
            call
            and len(given) > 1
            and given[0] == value
            and calls.KEEPS.fullmatch(references.callee_name(call))
        ):
            self._read_key(value)
        else:
            self.expressions.append(value)

    def _read_file(self, name: Node) -> None:
        for around in reversed(Place(name, self._unit).within_depth().path):
            if around.type in ("method_invocation", "object_creation_expression"):
                if calls.READS_FILE.fullmatch(references.callee_name(around)):
                    self.expressions.append(around)
            elif around.type != "argument_list":
                return

    def _accepts_secret(self, method: str) -> bool:
        return bool(calls.ACCEPTS.match(method)) or method.islower()

    def _read_call(self, name: str, call: Node) -> None:
        given = syntax.arguments(call)
        if name in calls.TAKES_SECRET:
            self._used_as_secret += given[calls.TAKES_SECRET[name] :][:1]
        elif _gives_holder(name):
            self.holding_expressions += [] if given else [call]
        elif call.type == "object_creation_expression":
            self.expressions += [call] if secrets.is_secret_type(name, self._extra) else []
        elif not self._is_secret(name):
            return
        elif calls.GIVES_AGENT.fullmatch(name):
            self.agents.append(call)
        elif given and self._accepts_secret(name):
            self._used_as_secret.append(given[-1])
            if re.match("parse|encode|decode|hash", name):
                self.expressions.append(call)
        elif not _ACTS_ON_SECRET.match(name):
            self.expressions.append(call)
            self._take_from(call.child_by_field_name("object"))

    def _read_literal(self, literal: Node) -> None:
        written = text(literal)
        key, label = _KEY.fullmatch(written), _LABEL.search(written[-80:])
        if _LOGIN_IN_URL.search(written) or any(map(self._is_secret, _SETTING.findall(written))):
            self.expressions.append(literal)
        if label and (not label[1] or self._is_secret(label[1])):
            self._read_label(literal)
        elif key and self._is_secret(key[1]):
            self._read_key(literal)

    def _read_label(self, literal: Node) -> None:
        """`"password=" + x`, or the same with `append`."""
        around = literal.parent
        if around and around.type == "argument_list" and (call := around.parent) and (later := call.parent):
            if field_text(later, "name") == "append":
                self._used_as_secret += syntax.arguments(later)
            return
        if around and around.child_by_field_name("right") == literal:
            around = around.parent
        if (
            around
            and around.type == "binary_expression"
            and (value := child(around, "right")).start_byte > literal.start_byte
        ):
            self._used_as_secret.append(value)
            self.expressions.append(value)

    def _read_key(self, key: Node) -> None:
        """`get("password")`, `put("password", x)`, `@Value("${password}")`, or a constant for such uses."""
        path = syntax.ancestors(key, self._unit.root)
        if path[-1].type == "argument_list":
            call, given = path[-2], syntax.parts(path[-1])
            name = references.callee_name(call)
            if calls.LOOKS_UP.fullmatch(name) and not (calls.KEEPS.fullmatch(name) and len(given) > 1):
                if all(part.type != "string_literal" for part in given[: given.index(key)]):
                    self.expressions.append(call)
                    self._take_from(call.child_by_field_name("object"))
            elif calls.KEEPS.fullmatch(name) or name in ("of", "entry") or name.endswith("Pair"):
                value = given[given.index(key) + 1 :][:1]
                value = [part for part in value if part.type not in ("lambda_expression", "method_reference")]
                self._used_as_secret += value
                self.expressions += value
        elif path[-1].type == "variable_declarator" and key.type == "string_literal":
            constant = references.variable_of(child(path[-1], "name"), self._unit)
            for use in references.uses(constant, self._unit) if constant else ():
                self._read_key(use)
        elif declaration := next(
            (outer for outer, inner in pairwise(path) if inner.type == "modifiers"), None
        ):
            for declarator in declaration.children_by_field_name("declarator") or [declaration]:
                if declaration.type in ("field_declaration", "formal_parameter"):
                    self._add(references.variable_of(child(declarator, "name"), self._unit))

    def _take_from(self, container: Node | None) -> None:
        while container and not syntax.variable_name(container):
            is_part = container.type != "method_invocation" or calls.OPENS.fullmatch(
                field_text(container, "name")
            )
            container = (
                (container.child_by_field_name("object") or container.child_by_field_name("array"))
                if is_part
                else None
            )
        variable = references.variable_of(container, self._unit) if container else None
        if variable and -variable.node.id not in self._known:
            self._known.add(-variable.node.id)
            self.sources.append(variable)
            if variable.initial and variable.unit is self._unit and variable.kind == "local":
                self._take_from(variable.initial)

    def _trace_back(self, expression: Node) -> None:
        node = syntax.unwrap(expression)
        if node.type == "ternary_expression":
            self._used_as_secret += [child(node, "consequence"), child(node, "alternative")]
        elif node.type == "cast_expression":
            self._used_as_secret.append(child(node, "value"))
        elif node.type == "array_access":
            self._take_from(node)
        elif node.type in ("method_invocation", "object_creation_expression"):
            name, receiver = references.callee_name(node), node.child_by_field_name("object")
            if calls.CONVERTS.fullmatch(name) and (given := syntax.arguments(node)):
                self._used_as_secret.append(given[0])
            elif receiver and calls.RESHAPES.fullmatch(name):
                self._used_as_secret.append(receiver)
            elif calls.TAKES_PART.fullmatch(name):
                self._take_from(receiver)
        elif (variable := references.variable_of(node, self._unit)) and not (
            variable.is_static and variable.is_final
        ):
            if secrets.is_about_something(variable.name):
                return
            if _PLAIN_VALUE.fullmatch(types.type_of(variable).simple_name):
                self._add(variable)
            else:
                self._take_from(node)
