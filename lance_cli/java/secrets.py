"""What marks a secret or personal data: a name, a type or an annotation."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from lance_cli.java import syntax
from lance_cli.java.declarations import Unit, Variable
from lance_cli.java.memo import per_unit
from lance_cli.patterns import regex
from lance_cli.words import words

# These match a name's lower-case words, joined by spaces.
_CREDENTIALS = (
    r"\w*pass(?:word|wd|phrase|code)|pass(?: (?:hash|word|phrase|code|key))?$|passkey|\w*pwd|pw|psw|pswd"
    r"|kennwort|passwort|senha|contrasena|mot de passe|wachtwoord"
    r"|\w*secret|\w*token|\w*credential|cred|pin(?:code)?|otp|totp|jwt|jws|jwe|bearer|cookie|csrf|xsrf"
    r"|auth(?:orization|entication)?(?:$| (?:header|code|string|str|value|data|info))|assertion$"
    r"|salt|nonce|hmac|mnemonic|seed phrase|p?sk|pem|jsessionid|code verifier|security answer"
    r"|(?:webhook|request|auth|api) signature"
    r"|(?:api|access|private|priv|secret|signing|sign|encryption|encrypt|decryption|crypto|cipher|master"
    r"|session|licen[cs]e|auth|shared|ssh|aes|des|rsa|gpg|pgp|mac|app|account|subscription|consumer|client"
    r"|activation|recovery|security|webhook) ?key|key (?:material|bytes|pair|spec)"
    r"|(?:verification|security|recovery|backup|access|activation|reset|mfa|sms|one time|invit\w+"
    r"|expiring|confirm\w*|verify|login|captcha) code"
    r"|conn(?:ection)? str(?:ing)?|(?:jdbc|webhook|signed|presigned|reset) (?:ur[li]|link)|dsn"
)
_PERSONAL = (
    r"(?:credit|debit|payment|bank) ?card|card ?(?:number|num|no|nr|holder|digits)|card$|cc ?(?:number|num)"
    r"|ccn|pan|cvv|cvc|iban|ssn|bank account|passport|social security|(?:tax|national) id|salary|diagnosis"
    r"|(?:account|acct|routing|tax|insurance|drivers? licen[cs]e) (?:number|num|no)"
    r"|e ?mail|mail (?:addr(?:ess)?|to|from)|recipient|(?:tele|cell)?phone|mobile(?: (?:number|num|no))?$"
    r"|msisdn|birth ?(?:day|date)|date of birth|dob|street|(?:home|postal|billing|shipping|delivery) address"
    r"|(?:first|last|sur|family|given|maiden|real|holder) ?name$"
)
_BODIES = (
    r"body|payload|(?:plain|clear) ?text|decrypted|raw request"
    r"|(?:request|req|post|form) (?:data|content|json|xml|entity)"
)
_SECRET = regex(rf"\b(?:{_CREDENTIALS}|{_PERSONAL}|{_BODIES})s?\b")
# The last word says what a name holds: a `passwordFile` is a file.
_ABOUT_SOMETHING = regex(
    r"\b(?:count|size|length|len|type|kind|file|filename|path|dir|algorithm|alg|format|timeout|ttl|expiry"
    r"|expiration|expires|validity|seconds|millis|ms|time|interval|enabled|required|index|policy|class"
    r"|version|endpoint|status|alias|issuer|attempt|limit|mode|method|encoding|charset|host|port|domain"
    r"|template|scope|username|hostname|file ?location|(?<=token )ur[il]"
    r"|(?<!tax )(?<!national )(?<!token )(?<!mail )id"
    r"|(?<!first )(?<!last )(?<!sur )(?<!holder )(?<!family )(?<!given )(?<!maiden )(?<!real )name)s?$"
)
_QUESTION_OR_AMOUNT = regex(r"^(?:is|has|num|max|min|grant type) |(?<!not )\b(?:masked|redacted)\b")
_ORIGIN = regex(r"(?<=\w)(?<!mail) (?:from|for|by) .*")  # a `userFromToken` is a user
_FILE = regex(r"(?<=.)(?:File(?:Location)?|Path|(?i:_file(?:_location)?|_path))$")
_SECRET_TYPE = regex(
    r"(?:KeyStore|InternetAddress|EmailAddress|PhoneNumber|PasswordCallback)$|PasswordAuthentication$"
)
# These print secrets, but much of what their getters return is harmless.
_HOLDER_TYPE = regex(
    r"(?:Authentication|ServletRequest|HttpRequest|HttpEntity|RequestEntity|ResponseEntity|Headers"
    r"|HttpSession|MimeMessage|MailMessage|UserDetails|Claims)$|^Properties$"
)
_SECRET_ANNOTATION = regex(
    r"@(?:[\w.]+\.)?(?:RequestBody|Email|Sensitive\w*|Secret|Password|CookieValue|CookieParam"
    r"|CreditCardNumber|P[Ii]{2}|PersonalData)$"
)
_SIGNS_IN = regex(
    rb"HttpSession|[cC]ookie|[aA]uthenticat|[pP]assword|[sS]ignIn|[lL]og[oO]ut|[tT]okenType|[oO][aA]uth|shiro"
    rb"|[cC]srf|CSRF"
)
_USES_KEYS = regex(rb"java\.security")
_PART_OF_A_MAIL = regex(
    r"(?:to|from|cc|bcc|replyTo|sender|receiver)(?:s|List|Addr(?:ess(?:es)?)?)?|(?i:\w*(?:content|html|template))"
)
_SENDS_MAIL = regex(rb"[mM]ail\w*\s*[({]|[sS]mtp")
_ISSUES_CODES = regex(
    rb"[oO][aA]uth|[pP]assword|(?:[aA]ctivat|[eE]xpir|[vV]erif|[cC]onfirm|[sS]ms)\w{0,8}Code"
)
_ADDRESS = regex(r"(?i)\w*ur[il]")
_ADDRESS_TYPE = regex(r"String|UR[IL]")
_READS_USER_INFO = regex(rb"\.get(?:Raw)?UserInfo\(\)")
_USES_THE_NETWORK = regex(rb"java\.net\.")
_USES_JGIT = regex(rb"eclipse\.jgit")
ADDRESS_TYPES = ("URI", "URL", "URIish")
_USES_A_DATABASE = regex(
    rb"import [\w.]*(?:java\.sql|DataSource|jdbc|mongo|[rj]edis|amqp|rabbit)"
    rb"|(?:class|void) \w*(?:Jdbc|Sql|Mongo|Redis|Amqp|Rabbit|Ldap|Database|DataSource)"
    rb"|DriverManager\.|MongoClients\.|[dD]ataSource\.set"
)
_HARMLESS_NUMBER = regex(r"(?i)(?:pass|tokens|emails|recipients|cards|cookies)$")


def _phrase(name: str) -> str:
    return " ".join(word for word in words(name) if not word.isdigit())


@lru_cache(maxsize=1 << 14)
def is_about_something(name: str) -> bool:
    """Whether a name stands for a property of a thing, such as its size, rather than for the thing."""
    return bool(_ABOUT_SOMETHING.search(_phrase(name)))


@lru_cache(maxsize=1 << 17)
def is_secret_name(name: str, extra: tuple[str, ...] = ()) -> bool:
    """An `extra` name matches as whole words in any spelling, or as a pattern with `*`."""
    for listed in extra:
        said = " ".join(words(listed))
        is_among_words = said and re.search(rf"\b{said}s?\b", " ".join(words(name)))
        if is_among_words or fnmatchcase(name.lower(), listed.lower()):
            return True
    phrase = _ORIGIN.sub("", _phrase(name))
    is_indirect = _ABOUT_SOMETHING.search(phrase) or _QUESTION_OR_AMOUNT.search(phrase)
    return not is_indirect and bool(_SECRET.search(phrase))


def ends_in_secret_name(phrase: str, extra: tuple[str, ...] = ()) -> bool:
    """True of "the api key", but not of "password for user"."""
    said = words(phrase)
    endings = (" ".join(said[start:]) for start in range(len(said)))
    is_listed = is_secret_name(phrase, extra) and not is_secret_name(" ".join(said[:-1]), extra)
    return any(map(_SECRET.fullmatch, endings)) or (is_listed and not is_secret_name(phrase))


def is_secret_file(name: str, extra: tuple[str, ...] = ()) -> bool:
    """The name of a `passwordFile` may be logged, but not what is read from it."""
    return name.lower().endswith(("file", "path", "location")) and is_secret_name(_FILE.sub("", name), extra)


@lru_cache(maxsize=1 << 14)
def is_secret_type(type_name: str, extra: tuple[str, ...] = ()) -> bool:
    """Type arguments count: a list of passwords prints them."""
    names = (name for name in syntax.IDENTIFIER.findall(type_name) if "A" <= name[0] <= "Z")
    return any(
        _SECRET_TYPE.search(name) or (ends_in_secret_name(name, extra) and not is_holder_type(name))
        for name in names
    )


@lru_cache(maxsize=1 << 14)
def is_holder_type(type_name: str) -> bool:
    return any(_HOLDER_TYPE.search(name) for name in syntax.IDENTIFIER.findall(type_name))


def is_holder_name(name: str) -> bool:
    return name.lower().endswith("headers")


def is_secret_annotation(annotation: str) -> bool:
    return bool(_SECRET_ANNOTATION.match(annotation))


def is_session_id(name: str) -> bool:
    return name.lower().replace("_", "").endswith("sessionid")


@per_unit
def _shows(unit: Unit, sign: re.Pattern[bytes]) -> bool:
    return bool(sign.search(unit.code))


def is_login_session(name: str, unit: Unit) -> bool:
    """The id of a session is as good as a password where users sign in, and just a number elsewhere."""
    return is_session_id(name) and _shows(unit, _SIGNS_IN)


@per_unit
def _has_its_password_beside_it(unit: Unit, address: str) -> bool:
    """Otherwise a database's address may hold it."""
    code = syntax.bare_code(syntax.text(unit.root))
    is_given_alone = re.search(rf"(?:Connection|connect|create)\({address}\)", code)
    return not is_given_alone and bool(re.search(rf"\b{address}, ?[\w.()]+, ?[\w.]*(?i:password)", code))


def signs_in_by_address(unit: Unit) -> bool:
    """Whether the file's addresses may be like `https://user:password@host`."""
    return _shows(unit, _USES_JGIT) or (_shows(unit, _READS_USER_INFO) and _shows(unit, _USES_THE_NETWORK))


def _is_secret_in_its_file(variable: Variable) -> bool:
    """`to` is a person in a file that sends mail, and the end of a range elsewhere."""
    name, unit = variable.name, variable.unit
    is_named_an_address = _ADDRESS.fullmatch(name) and _ADDRESS_TYPE.search(variable.type)
    is_an_address = is_named_an_address or variable.type.rpartition(".")[2] in ADDRESS_TYPES
    if is_an_address and signs_in_by_address(unit):
        return True
    if is_named_an_address:
        return _shows(unit, _USES_A_DATABASE) and not _has_its_password_beside_it(unit, name)
    if "String" not in variable.type:
        return False
    if name == "code":
        return _shows(unit, _ISSUES_CODES)
    return bool(_PART_OF_A_MAIL.fullmatch(name)) and _shows(unit, _SENDS_MAIL)


def is_split(variable: Variable) -> bool:
    """`tokens` and `headers` that are cut from a text are only as secret as that text."""
    return variable.initial is not None and syntax.field_text(variable.initial, "name") == "split"


@per_unit
def is_declared_secret(variable: Variable) -> bool:
    extra = variable.unit.project.secret_names
    is_number = variable.type in ("byte", "short", "int", "long")
    if variable.type in ("boolean", "Boolean") or (is_number and _HARMLESS_NUMBER.search(variable.name)):
        return False

    if variable.node.type == "enum_constant" or (is_split(variable) and variable.name == "tokens"):
        return False
    return (
        is_secret_name(variable.name, extra)
        or is_login_session(variable.name, variable.unit)
        or _is_secret_in_its_file(variable)
        or is_secret_type(variable.type, extra)
        or ("Key" in syntax.IDENTIFIER.findall(variable.type) and _shows(variable.unit, _USES_KEYS))
        or any(map(is_secret_annotation, variable.modifiers))
    )
