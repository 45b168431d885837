import pytest

from lance_cli.java.outline import outline
from lance_cli.java.slots import slots_of
from lance_cli.project import Project
from lance_cli.statement import Statement
from lance_cli.vet import is_fit_to_print, vet


def said(template, *values, level="info", throwable=None):
    return Statement(level, tuple(template.split("{}")), values, throwable)


@pytest.mark.parametrize(
    "statement",
    [
        said("Invalid password for {}", "user"),
        said("Invalid password: too short"),
        said("Sent email {}", "messageId"),
        said("Password file: {}", "path"),
        said("Failed to send email to {}", "customer"),
        said("Retrying in\t5000 ms"),
    ],
)
def test_ordinary_text_is_fit(statement):
    assert is_fit_to_print(statement)


@pytest.mark.parametrize(
    "statement",
    [
        said("Signing in with password {}", "p"),
        said("User {} has api key: {}", "user", "k"),
        said("The token is [{}]", "t"),
        said("Using password=tiger"),
        said("Default password: tiger"),
        said("Default password is hunter2"),
        said("Using the secret 'open sesame'"),
        said("Ask jane@example.org"),
        said("Charging 4111 1111 1111 1111"),
        said("Checking 078-05-1120"),
        said("Using sk_live_4eC39HqLyjWDarjt"),
        said("Calling https://internal/x"),
        said("Looking up ${env:HOME}"),
        said("Line\nbreak"),
        said("{}", "user"),
        Statement("info", ("No hole",), ("user",)),
    ],
)
def test_text_with_data_or_a_secrets_label_is_not(statement):
    assert not is_fit_to_print(statement)


@pytest.mark.parametrize(
    ("statement", "is_allowed"),
    [
        (said("Failed for {}", "user", throwable="failure"), True),
        (said("{}", "reason"), True),
        (said("{}", "message"), False),
        (said("Failed for {}", "missing"), False),
        (said("Failed for {}", "user); System.exit(1"), False),
        (said("Failed with {}", "failure"), False),
        (said("Failed", throwable="user"), False),
        (said("Failed", level="loud"), False),
        (said("Failed for tenant code {}", "user"), False),
    ],
)
def test_vet(statement, is_allowed):
    files = {
        "A.java": b"class A { void run(String user, Exception failure, String reason, Object message) { } }"
    }
    (method,) = outline(Project(files, files.get, secret_names=("tenantCode",)).unit("A.java"))
    assert vet(statement, slots_of(method)[0].values()) == is_allowed
