import pytest
from cli_support import java, put

from lance_cli.errors import LanceError
from lance_cli.settings import Settings
from lance_cli.workspace.configuration import Configuration

EVERYTHING = """\
version = 1
threshold = 0.7  # größer
levels = ["ERROR", "warn"]
exclude = ["legacy/"]
framework = "log4j2"
logger-name = "LOG"
line_length = 100
secret-names = ["iban"]
model = "models/ours"
max-shown = 3
"""


@pytest.mark.parametrize("content", [EVERYTHING, "\ufeff" + EVERYTHING.replace("\n", "\r\n").rstrip()])
def test_every_setting_is_read_from_the_nearest_file(folder, content):
    put("lance.toml", "threshold = 0.1")
    put("module/lance.toml", content)
    model = put(folder / "module/models/ours/card.md", "").parent
    expected = Settings(0.7, ("warn", "error"), ("legacy/",), "log4j2", "LOG", 100, ("iban",), str(model), 3)
    assert Configuration().settings_in(folder / "module/src") == expected
    assert Configuration().settings_in(folder / "other") == Settings(threshold=0.1)


def test_flags_replace_values_but_add_to_exclusions_and_secrets(folder):
    put("lance.toml", 'threshold = 0.1\nsecret-names = ["iban"]\nexclude = ["/a/", "!Keep.java"]')
    configuration = Configuration(threshold=0.0, secret_names=["pin"], exclude=["*Dto.java"])
    settings = configuration.settings_in(folder)
    assert (settings.threshold, settings.secret_names) == (0.0, ("iban", "pin"))
    names = ["a/A.java", "b/UserDto.java", "b/a/A.java"]
    assert [configuration.excludes(folder / name) for name in names] == [True, True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("treshold = 0.5", "treshold: unknown setting; the nearest known one is threshold"),
        ("[lance]\nthreshold = 0.5", "lance: unknown setting"),
        ("threshold = 50", "threshold: must be a number from 0 to 1"),
        ("threshold = true", "threshold: must be a number"),
        ('levels = ["warning"]', "levels: 'warning' is not one of"),
        ("levels = []", "levels: must name at least one"),
        ('exclude = "legacy"', "exclude: must be a list"),
        ('framework = "logback"', "framework: 'logback' is not one of slf4j"),
        ('framework = "a.B; import c.D"', "framework: 'a.B; import c.D' is not the qualified name"),
        ('logger-name = "a; static { run(); } int b"', "logger-name: must be a Java identifier"),
        ("line-length = 80.5", "line-length: must be a whole number"),
        ("version = 2", "version: this lance reads only the number 1, not 2"),
        ("threshold = ", "Invalid value"),
        ("threshold = 0.5".encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_cause(folder, content, cause):
    put("lance.toml", content)
    with pytest.raises(LanceError) as raised:
        Configuration().settings_in(folder)
    assert str(raised.value).startswith(f"lance.toml: {cause}")


def test_exclusions_apply_unless_the_file_is_named(suggest):
    put("lance.toml", 'exclude = ["legacy/"]')
    put("legacy/Store.java", java("legacy"))
    put("Other.java", java("other", name="Other"))
    assert suggest(".").methods == ["other"]
    assert suggest(".", "legacy/Store.java", "--exclude", "Other.java").methods == ["legacy"]


def test_flags_reach_the_core(suggest):
    put("Plain.java", "class Plain {\n    void run(String iban) {\n        work(iban);\n    }\n}\n")
    flags = [
        "--framework",
        "log4j2",
        "--logger-name",
        "AUDIT",
        "--levels",
        "trace",
        "--secret-names",
        "iban,pin",
    ]
    (record,) = suggest("Plain.java", "--always", *flags).records
    assert record["statement"].startswith("AUDIT.trace(") and "iban" not in record["values"]
    assert "org.apache.logging.log4j" in str(record["edits"])


def test_the_framework_may_be_the_projects_own_logger_type(suggest):
    source = (
        java("remove")
        .replace("org.slf4j.Logger;", "shop.audit.Journal;")
        .replace("Logger log", "Journal log")
    )
    put("Store.java", source.replace("try {", 'log.warn("Removing");\n        try {'))
    (record,) = suggest("Store.java:15", "--here", "--levels=warn", "--framework=shop.audit.Journal").records
    assert record["statement"].startswith("log.warn(")


def test_a_folder_that_holds_no_model_is_named(suggest):
    put("empty/Store.java", java("remove"))
    for model in ("nowhere", "empty"):
        result = suggest("empty", "--model", model)
        assert result.status == 2 and model in result.err and len(result.err.splitlines()) == 1
