"""What marks a secret or personal data: a name, a type or an annotation."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from lance_cli.java import syntax
from lance_cli.java.declarations import Variable
from lance_cli.words import words

_CREDENTIALS = (
    r"\w*pass(?:word|wd|phrase|code)|pass(?: (?:hash|word|phrase|code|key))?$|passkey|\w*pwd|pw|psw|pswd|\w*secret|\w*token|\w*credential"
    r"|cred|pin(?:code)?|otp|totp|jwt|jws|jwe|bearer|cookie|authorization|auth$|auth (?:header|code|string|str|value|data|info)"
    r"|authentication$|signature$|salt|nonce|hmac|mnemonic|seed phrase|psk|pem|csrf|xsrf|jsessionid|assertion$|code verifier|security answer"
    r"|(?:api|access|private|priv|secret|signing|sign|encryption|encrypt|decryption|crypto|cipher|master|session|licen[cs]e|auth"
    r"|shared|ssh|aes|des|rsa|gpg|pgp|mac|app|account|subscription|consumer|client|activation|recovery|security|webhook) ?key"
    r"|key (?:material|bytes|pair|spec)|(?:verification|security|recovery|backup|access|activation|reset|mfa|sms|one time) code"
    r"|conn(?:ection)? str(?:ing)?|(?:jdbc|webhook|signed|presigned|reset) (?:ur[li]|link)|dsn"
    r"|kennwort|passwort|senha|contrasena|mot de passe|wachtwoord"
)
_PERSONAL = (
    r"(?:credit|debit|payment|bank) ?card|card(?: ?(?:number|num|no|nr|holder|digits))|card$|cc ?(?:number|num)|ccn|pan|cvv|cvc|iban|ssn"
    r"|(?:account|acct|routing|social security|tax|insurance|id card|drivers? licen[cs]e) (?:number|num|no)|bank account|passport"
    r"|social security|(?:tax|national) id|salary|diagnosis|e ?mail|mail (?:addr(?:ess)?|to|from)|recipient|(?:tele|cell)?phone"
    r"|mobile(?: (?:number|num|no))?$|msisdn|birth ?(?:day|date)|date of birth|dob|street|(?:home|postal|billing|shipping|delivery) address"
    r"|(?:first|last|sur|family|given|maiden|real|holder) ?name$"
)
_BODIES = r"body|payload|(?:plain|clear) ?text|decrypted|(?:request|req|post|form) (?:data|content|json|xml|entity)|raw request|headers|query string"
_SECRET = re.compile(rf"\b(?:{_CREDENTIALS}|{_PERSONAL}|{_BODIES})s?\b")
# The last word says what a name holds: a `passwordFile` is a file.
_ABOUT_SOMETHING = re.compile(
    r"\b(?:count|size|length|len|type|kind|file|filename|path|dir|provider|algorithm|alg|format|timeout|ttl|expiry|expiration"
    r"|expires|validity|seconds|millis|ms|time|interval|enabled|required|index|policy|class|version|endpoint|status|alias|issuer"
    r"|attempt|limit|mode|method|encoding|charset|host|port|domain|template"
    r"|(?<!first )(?<!last )(?<!sur )(?<!holder )(?<!family )(?<!given )(?<!maiden )(?<!real )name"
    r"|(?<!tax )(?<!national )(?<!token )(?<!mail )id)s?$"
)
_QUESTION_OR_AMOUNT = re.compile("(?:is|has|num|max|min|masked|redacted) ")
_SECRET_TYPE = re.compile(
    r"(?:Password|Passphrase|Secret|Credentials?|PrivateKey|SecretKey|ApiKey|AccessKey|KeyPair|KeySpec|KeyStore|Cookie|Jwt|JWT|Token"
    r"|Card|CardNumber|Iban|Email|EmailAddress|InternetAddress|PhoneNumber|PasswordCallback|PasswordAuthentication|Body)$|^Key$"
)
# These print secrets, but much of what their getters return is harmless.
_HOLDER_TYPE = re.compile(
    r"(?:Authentication|ServletRequest|HttpRequest|HttpEntity|RequestEntity|ResponseEntity|Headers|HttpSession|MimeMessage"
    r"|MailMessage|UserDetails|Claims)$|^Properties$"
)
_SECRET_ANNOTATION = re.compile(
    r"@(?:[\w.]+\.)?(?:RequestBody|Email|Sensitive\w*|Secret|Password|CookieValue|CookieParam|CreditCardNumber|P[Ii]{2}|PersonalData)$"
)
_COUNTABLE = re.compile(r"(?i)(?:pass|tokens|emails|recipients|cards|cookies|headers|payloads|secrets)$")


def _phrase(name: str) -> str:
    return " ".join(word for word in words(name) if not word.isdigit())


def is_about_something(name: str) -> bool:
    """Whether a name stands for a property of a thing, such as its size, rather than for the thing."""
    return bool(_ABOUT_SOMETHING.search(_phrase(name)))


@lru_cache(maxsize=1 << 17)
def is_secret_name(name: str, extra: tuple[str, ...] = ()) -> bool:
    """An `extra` name matches as whole words in any spelling, or as a pattern with `*`."""
    spoken = f" {' '.join(words(name))} "
    for listed in extra:
        said = " ".join(words(listed))
        if fnmatchcase(name.lower(), listed.lower()) or (
            said and (f" {said} " in spoken or f" {said}s " in spoken)
        ):
            return True
    phrase = _phrase(name)
    return (
        bool(_SECRET.search(phrase))
        and not is_about_something(name)
        and not _QUESTION_OR_AMOUNT.match(phrase)
    )


def ends_in_secret_name(phrase: str, extra: tuple[str, ...] = ()) -> bool:
    """True of "the api key", but not of "password for user"."""
    before = " ".join(words(phrase)[:-1])
    return is_secret_name(phrase, extra) and (
        not is_secret_name(before, extra) or is_secret_name(words(phrase)[-1], extra)
    )


def is_secret_type(type_name: str, extra: tuple[str, ...] = ()) -> bool:
    """Type arguments count: a list of passwords prints them."""
    names = syntax.IDENTIFIER.findall(type_name)
    listed = {word.lower().replace("_", "") for word in extra}
    return any(_SECRET_TYPE.search(name) or name.lower() in listed for name in names)


def is_holder_type(type_name: str) -> bool:
    return any(_HOLDER_TYPE.search(name) for name in syntax.IDENTIFIER.findall(type_name))


def is_secret_annotation(annotation: str) -> bool:
    return bool(_SECRET_ANNOTATION.match(annotation))


def is_declared_secret(variable: Variable) -> bool:
    extra = variable.owner.unit.project.secret_names
    if variable.type in ("boolean", "Boolean") or (
        variable.type in ("int", "long") and _COUNTABLE.search(variable.name)
    ):
        return False
    return (
        is_secret_name(variable.name, extra)
        or is_secret_type(variable.type, extra)
        or any(map(is_secret_annotation, variable.modifiers))
    )
