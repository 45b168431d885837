import pytest

from lance_cli.errors import LanceError
from lance_cli.java.source import MAX_BYTES, Source


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("größe €", "utf-8"), ("größe", "latin-1"), ("これは表", "cp932"), ("a表", "cp932"), ("a\u8846", "gbk")],
)
def test_maps_offsets_back_to_the_files_bytes(text, encoding):
    raw = f'class A {{ String s = "{text}"; int n; }}'.encode(encoding)
    source = Source.read(raw)
    assert source.code.count(b"\\") == 0
    assert source.raw_offset(source.code.index(b"int n")) == raw.index(b"int n")


@pytest.mark.parametrize(("raw", "newline"), [(b"a", "\n"), (b"a\r\nb\r\nc\n", "\r\n"), (b"a\rb", "\r")])
def test_the_newline_is_the_most_common_one(raw, newline):
    assert Source.read(raw).newline == newline


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("class A {}".encode("utf-16"), "UTF-16"),
        ("class A {}".encode("utf-16-be"), "UTF-16"),
        (b"\xca\xfe\xba\xbe\0\0", "binary"),
        (b" " * (MAX_BYTES + 1), "larger"),
        (b"class A { " + b"/* " * 200_000, "never closed"),
    ],
    ids=["BOM", "no BOM", "binary", "large", "open comments"],
)
def test_names_why_it_cannot_read(raw, cause):
    with pytest.raises(LanceError, match=cause):
        Source.read(raw)
