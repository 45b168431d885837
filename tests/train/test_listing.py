"""Which repositories a manifest or a search's export stands for."""

import csv
import gzip
import io
import json
from collections import Counter

import pytest
from corpus_support import manifest, repository

from lance_cli.errors import LanceError
from lance_train.corpus import Repository
from lance_train.listing import Criteria, Shard, depends_on_log4j, listed_in


def result(name, **changes):
    least = {"commits": 500, "contributors": 10, "stargazers": 10}
    return {
        "name": name,
        "isFork": False,
        "mainLanguage": "Java",
        "license": "MIT License",
        **least,
        **changes,
    }


RESULTS = [
    result("a/fits", license='BSD 3-Clause "New" or "Revised" License'),
    result("a/young", commits=499),
    result("a/lonely", contributors=None),
    result("a/unknown", stargazers=9),
    result("a/fork", isFork=True),
    result("a/kotlin", mainLanguage="Kotlin"),
    result("a/copyleft", license="GNU General Public License v3.0"),
    result("a/unlicensed", license=None),
]


def export(path, results):
    table = io.StringIO()
    writer = csv.DictWriter(table, list(results[0]))
    writer.writeheader()
    writer.writerows(results)
    text = table.getvalue() if ".csv" in path.name else json.dumps({"parameters": {}, "items": results})
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return str(path)


@pytest.mark.parametrize("name", ["results.csv", "results.json", "results.csv.gz", "results.json.gz"])
def test_the_paper_s_criteria_choose_from_an_export(tmp_path, name):
    (found,) = listed_in([export(tmp_path / name, RESULTS)])
    assert (found.location, found.needs_log4j) == ("https://github.com/a/fits", True)


@pytest.mark.parametrize(
    ("change", "added"),
    [
        ({"commits": 499}, {"a+young"}),
        ({"contributors": 0}, {"a+lonely"}),
        ({"stars": 9}, {"a+unknown"}),
        ({"forks": True}, {"a+fork"}),
        ({"any_licence": True}, {"a+copyleft", "a+unlicensed"}),
    ],
)
def test_each_criterion_is_adjustable(tmp_path, change, added):
    found = listed_in([export(tmp_path / "results.csv", RESULTS)], Criteria(**change))
    assert {one.name for one in found} == {"a+fits", *added}


def test_no_source_brings_a_held_out_project_into_training(tmp_path):
    search = export(tmp_path / "results.json", [result("Apache/Kafka"), result("a/mine")])
    own = str(manifest(tmp_path / "own.tsv", {"https://github.com/A/Mine": "valid"}))
    for sources in ([search, own], [own, search]):
        assert [one.split for one in listed_in(sources)] == ["valid", "test"]


def test_a_search_is_split_by_project_and_into_shards(tmp_path):
    listed = listed_in(
        [export(tmp_path / "all.csv", [result(f"a/p{n}") for n in range(1000)])], hold_out=True
    )
    assert Counter(one.split for one in listed) == pytest.approx(
        {"train": 800, "valid": 100, "test": 100}, abs=30
    )
    assert Counter(one for number in (1, 2, 3) for one in Shard(number, 3).of(listed)) == Counter(listed)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"items": [', "not a manifest or a search's export"),
        (b'{"items": [3]}', "not a manifest or a search's export"),
        (b"\xff\xfe\0", "not a manifest or a search's export"),
        (b"name,commits\na/b,many", "row 1: .*many"),
        (b"name,commits\na/b,1\n../../c,900", "row 2: .*owner/project"),
        (b"url\tsplit\nx\ttrain", "row 1: a manifest needs"),
    ],
)
def test_a_broken_list_is_named(tmp_path, content, cause):
    (tmp_path / "list").write_bytes(content)
    with pytest.raises(LanceError, match=f"list: {cause}"):
        listed_in([str(tmp_path / "list")])


def pom(inner):
    return (
        f'<project xmlns="http://maven.apache.org/POM/4.0.0"><dependencies>{inner}</dependencies></project>'
    )


LOG4J = "<groupId>org.apache.logging.log4j</groupId>"


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("pom.xml", pom("<dependency><groupId> log4j </groupId></dependency>"), True),
        ("module/pom.xml", pom(f"<dependency>{LOG4J}</dependency>"), True),
        ("old-pom.xml", pom(f"<dependency>{LOG4J}</dependency>"), False),
        ("pom.xml", pom(f"<!-- <dependency>{LOG4J}</dependency> -->"), False),
        (
            "pom.xml",
            pom(f"<dependency><exclusions><exclusion>{LOG4J}</exclusion></exclusions></dependency>"),
            False,
        ),
        ("pom.xml", f"<dependency>{LOG4J}", False),
    ],
)
def test_log4j_must_be_a_dependency_in_a_pom(tmp_path, path, content, expected):
    assert depends_on_log4j(Repository("a", str(repository(tmp_path, {path: content})))) == expected
