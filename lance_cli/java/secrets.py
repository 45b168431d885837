"""Secrets and personal data: by name, by type, and by data flow within a member."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.flow import Flow
from lance_cli.java.syntax import child, field_text, text
from lance_cli.words import words

_SECRET = re.compile(
    r"\b(?:\w*pass(?:word|wd|phrase|code)|pass|pwd?|psw|\w*secret|\w*token|\w*credential|cred|pin|otp|totp|jwt|jws|bearer"
    r"|cookie|authorization|auth (?:header|code|string|value|data|info)|salt|nonce|signature|hmac|mnemonic|seed phrase|psk|pem"
    r"|(?:api|access|private|priv|secret|signing|sign|encryption|encrypt|decryption|crypto|master|session|licen[cs]e|auth"
    r"|shared|ssh|aes|rsa|gpg|pgp|app|account|subscription|consumer|client|activation|recovery|security) ?key"
    r"|key (?:material|bytes|pair|spec)|(?:verification|security|recovery|access|activation|reset|mfa|sms) code"
    r"|(?:credit|debit|payment|bank) ?card|card(?: ?(?:number|num|no|holder))?$|cc (?:number|num)|pan|cvv|cvc|iban|ssn"
    r"|(?:account|routing|passport|social security|tax|insurance) (?:number|num|no)|passport|(?:tax|national) id|salary"
    r"|e ?mail(?: addr(?:ess)?)?|mail addr(?:ess)?|(?:tele)?phone|mobile(?: number)?$|msisdn|birth ?(?:day|date)|date of birth|dob"
    r"|(?:home|street|postal|billing|shipping) address|(?:first|last|sur) ?name$|security answer"
    r"|body|payload|(?:plain|clear) ?text|(?:request|post|form) (?:data|content|json|entity)|headers"
    r"|connection string|jdbc ur[li]|jsessionid|assertion|authentication$)s?\b"
)
# The last word says what a name holds: a `passwordFile` is a file.
_ABOUT_A_SECRET = re.compile(
    r"\b(?:count|size|length|len|type|kind|file|filename|path|dir|provider|algorithm|alg|format|timeout|ttl|expiry|expiration"
    r"|expires|validity|seconds|millis|ms|time|interval|enabled|required|index|policy|class|version|endpoint|status|alias|issuer"
    r"|(?<!first )(?<!last )(?<!sur )(?<!holder )name|(?<!tax )(?<!national )(?<!token )id)s?$"
)
_SECRET_TYPE = re.compile(
    r"(?:Password|Secret|Credentials?|PrivateKey|SecretKey|KeyPair|KeySpec|KeyStore|Cookie|Jwt|Token|Authentication|Card"
    r"|ServletRequest|HttpRequest|HttpEntity|RequestEntity|ResponseEntity|Headers|HttpSession|Email|EmailAddress|InternetAddress"
    r"|MimeMessage|PasswordCallback|UserDetails)$|^(?:Key|Properties)$"
)
_SECRET_ANNOTATION = re.compile(r"@(?:[\w.]+\.)?(?:RequestBody|Email|Sensitive\w*|Secret|Password|CookieValue|CreditCardNumber|P[Ii]{2})$")
_ALTERED_BEYOND_RECOGNITION = re.compile(
    r"length|size|count|is[A-Z]\w*|has[A-Z]\w*|equals\w*|matches|contains\w*|startsWith|endsWith|(?:last)?[iI]ndexOf|compareTo"
    r"|getClass|(?:mask|redact|hide|obfuscate|sanitize)\w*"
)
_KEEPS_ITS_ARGUMENT = re.compile(
    r"append|add\w*|put\w*|set\w*|insert|push|offer|write|print\w*|with\w+|header|queryParam|param|arraycopy"
)
_QUOTES_ITS_ARGUMENT = re.compile(
    r"parse\w*|valueOf|decode\w*|from\w+|read(?:Value|Tree)|create|compile|of|forName|getConnection|getByName|Big\w+|UR[IL]"
    r"|\w+(?:Exception|Error|Address)|JSON\w+|Integer|Long|check\w+|require\w+"
)
_QUOTING_EXCEPTION = re.compile(
    r"\b(?:Exception|Throwable|RuntimeException)\b|Format|Pars|Syntax|Argument|Malformed|Json|JSON|Decod|Address"
)
_CARRIER_TYPE = re.compile(
    r"|.*\[\]|String\w*|CharSequence|Object|UR[IL]|\w*(?:Map|List|Set|Collection|Optional|Buffer|Builder|Entry|Pair|Json\w*|JSON\w*)"
    r"|char|Big\w+"
)
_FLOWS = "[(assignment_expression) (method_invocation)] @it"


@lru_cache(maxsize=1 << 16)
def is_secret_name(name: str) -> bool:
    phrase = " ".join(word for word in words(name) if not word.isdigit())
    return bool(_SECRET.search(phrase)) and not _ABOUT_A_SECRET.search(phrase) and not re.match("(?:is|has|num|max|min) ", phrase)


def is_secret_type(type_name: str) -> bool:
    """Type arguments count: a list of passwords prints them."""
    return any(_SECRET_TYPE.search(name) for name in syntax.IDENTIFIER.findall(type_name))


def is_declared_secret(variable: Variable) -> bool:
    if variable.type in ("boolean", "Boolean"):
        return False
    return (
        is_secret_name(variable.name)
        or is_secret_type(variable.type)
        or any(_SECRET_ANNOTATION.match(word) for word in variable.modifiers)
    )


class Taint:
    """The names in one member that may hold a secret. Order of execution is ignored, to be safe."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.owner: TypeDeclaration = flow.owner

    def is_secret(self, variable: Variable) -> bool:
        if variable.kind == "catch":
            return self._may_quote_secret(variable)
        if variable.kind == "field" and variable.owner.unit is self.owner.unit and variable.name in _tainted_fields(variable.owner):
            return True
        return is_declared_secret(variable) or variable.name in self.names

    @cached_property
    def _types(self) -> dict[str, str]:
        fields = {name: field.type for around in self.owner.enclosing() for name, field in around.fields.items()}
        return fields | {variable.name: variable.type for variable in self.flow.variables}

    @cached_property
    def names(self) -> frozenset[str]:
        fields = (field for around in self.owner.enclosing() for field in around.fields.values())
        seeds = {variable.name for variable in (*self.flow.variables, *fields) if is_declared_secret(variable)}
        seeds.update(name for around in self.owner.enclosing() for name in _tainted_fields(around))
        code = text(self.flow.root)
        if not any(name in code for name in seeds) and not any(map(is_secret_name, _lookups(code))):
            return frozenset()
        flows = [(variable.name, source) for variable in self.flow.variables if (source := _source_of(variable))]
        return _spread(seeds, [*flows, *_flows(self.flow.root)], self._types)

    def _may_quote_secret(self, caught: Variable) -> bool:
        clause = caught.node.parent
        attempt = clause.parent if clause else None
        if attempt is None or not self.names:
            return False
        is_quoting = _QUOTING_EXCEPTION.search(caught.type)
        for call in syntax.captures("[(method_invocation) (object_creation_expression)] @it", attempt):
            if call.start_byte >= child(attempt, "body").end_byte:
                break
            name = field_text(call, "name") or syntax.simple_name(field_text(call, "type"))
            throws_own = any(b"throw " in (method.text or b"") for method in self.owner.methods.get(name, ()))
            quotes = throws_own or name.endswith("Exception") or (is_quoting and _QUOTES_ITS_ARGUMENT.fullmatch(name))
            if quotes and not self.names.isdisjoint(_carried(child(call, "arguments"), True)):
                return True
        return False


def _lookups(code: str) -> list[str]:
    return [getter or key for getter, key in re.findall(r'\.(\w+)\(|\("([\w. -]{1,40})"|$^', code)] + re.findall(r"\b[A-Z_]{3,}\b", code)


@lru_cache(maxsize=1024)
def _tainted_fields(declared: TypeDeclaration) -> frozenset[str]:
    """Fields that some member fills from a value with a secret's name."""
    types = {name: field.type for name, field in declared.fields.items()}
    flows = [(name, field.initial) for name, field in declared.fields.items() if field.initial and not field.is_static]
    assignments = syntax.captures("(assignment_expression) @it", declared.body)
    flows += [(name, child(node, "right")) for node in assignments if (name := _holder(child(node, "left"))) in types]
    return _spread(set(), flows, types) & types.keys() if flows else frozenset()  # type: ignore[return-value]


def _source_of(variable: Variable) -> Node | None:
    """What a variable's first value comes from."""
    if variable.initial or variable.kind in ("catch", "local"):
        return variable.initial
    node = variable.node.parent
    if variable.kind == "parameter":
        while node and node.type in ("inferred_parameters", "formal_parameters", "lambda_expression", "argument_list"):
            node = node.parent
        return node.child_by_field_name("object") if node and node.type == "method_invocation" else None
    while node and node.type not in ("instanceof_expression", "switch_expression"):
        node = node.parent
    return node.named_child(0) if node else None


def _holder(node: Node) -> str:
    """The variable at the root of `a[i]`, `this.a` or `a.b().c`."""
    while inner := node.child_by_field_name("array") or node.child_by_field_name("object"):
        if inner.type == "this":
            return field_text(node, "field")
        node = inner
    return text(node) if node.type == "identifier" else ""


def _flows(root: Node) -> Iterator[tuple[str, Node]]:
    for node in syntax.captures(_FLOWS, root):
        if node.type == "assignment_expression":
            yield _holder(child(node, "left")), child(node, "right")
        elif _KEEPS_ITS_ARGUMENT.fullmatch(field_text(node, "name")) and node.child_by_field_name("object"):
            yield "&" + _holder(node), child(node, "arguments")


def _spread(seeds: set[str], flows: list[tuple[str, Node]], types: dict[str, str]) -> frozenset[str]:
    """The names that secrets flow into. `&name` marks an object that keeps what it is given."""
    receivers: dict[str, list[str]] = {}
    for target, source in flows:
        name = target.removeprefix("&")
        type_name = syntax.simple_name(types.get(name, "boolean"))
        if type_name.lower() != "boolean":
            is_carrier = name != target or bool(_CARRIER_TYPE.fullmatch(type_name))
            for origin in _carried(source, is_carrier):
                receivers.setdefault(origin, []).append(name)
    tainted = seeds | {origin for origin in receivers if origin not in types and is_secret_name(origin)}
    pending = list(tainted)
    while pending:
        fresh = set(receivers.get(pending.pop(), ())) - tainted
        tainted |= fresh
        pending += fresh
    return frozenset(tainted)


def _carried(expression: Node, through_calls: bool) -> Iterator[str]:
    """The variables, getters and keys whose content can show in an expression's value.

    Any call can pass its arguments on as text. Only conversions pass them on as something else:
    the user that `login(name, password)` returns is no password.
    """
    pending = [expression]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield text(node)
        elif node.type == "method_invocation":
            name = field_text(node, "name")
            if _ALTERED_BEYOND_RECOGNITION.fullmatch(name):
                continue
            given = syntax.arguments(node)
            if name.startswith(("get", "read", "to")) or not given:
                yield name
                yield from (text(key) for key in given[:1] if key.type == "string_literal")
            if through_calls or _QUOTES_ITS_ARGUMENT.fullmatch(name) or _KEEPS_ITS_ARGUMENT.fullmatch(name):
                pending += given
            is_about = not given and _ABOUT_A_SECRET.search(" ".join(words(name)))
            if (target := node.child_by_field_name("object")) and not is_about and not text(target)[0].isupper():
                pending.append(target)
        elif node.type == "ternary_expression":
            pending += [child(node, "consequence"), child(node, "alternative")]
        elif node.type == "field_access" and field_text(node, "field") == "length":
            continue
        elif node.type not in ("class_body", "string_literal"):
            pending += node.named_children
