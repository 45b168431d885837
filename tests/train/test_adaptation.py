import json

import pytest
from test_stages import repository

from lance_cli.main import main

THINGS = [f"{first}{second}" for first in "bcdfghklmnprst" for second in ("olt", "ask", "ine", "ump")]


def source(thing):
    """A habit that the shipped model lacks: a fatal log between two plain calls."""
    methods = "".join(
        f"    void {verb}(int {thing}) {{\n        lock({thing});\n        {verb}Now({thing});\n"
        f'        log.fatal("Seen " + {thing});\n        touch({thing});\n        unlock({thing});\n    }}\n'
        for verb in ("send", "load", "move")
    )
    logger = '    static final org.apache.log4j.Logger log = org.apache.log4j.Logger.getLogger("x");\n'
    return f"class {thing.title()} {{\n{logger}{methods}}}\n"


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    files = {f"src/{thing.title()}.java": source(thing) for thing in THINGS}
    return repository(tmp_path_factory.mktemp("team"), files)


def adapt(folder, run):
    return main(["train", "adapt", str(folder), "--run", str(run)])


def test_a_better_model_is_kept_and_can_be_used(team, tmp_path, capsys):
    assert adapt(team, tmp_path) == 0
    assert "is better" in capsys.readouterr().out
    (team / "src/New.java").write_text(source("fresh").replace('log.fatal("Seen " + fresh);\n', "", 1))
    asked = ["suggest", f"{team / 'src/New.java'}:3", "--model", str(tmp_path / "model"), "--format", "json"]
    assert main(asked) == 0
    [found] = json.loads(capsys.readouterr().out)
    assert (found["line"], found["level"]) == (6, "fatal")


def test_a_model_that_is_no_better_is_not_written(team, tmp_path, capsys, monkeypatch):
    def spoil(weights, *_):
        return {name: weight * 0 for name, weight in weights.items()}

    monkeypatch.setattr("lance_train.adaptation.fit", spoil)
    assert adapt(team, tmp_path) == 0
    assert "no better" in capsys.readouterr().out
    assert not (tmp_path / "model").exists()


def test_too_few_statements_get_a_clear_line(tmp_path, capsys):
    assert adapt(repository(tmp_path / "small", {"Bolt.java": source("bolt")}), tmp_path) == 2
    assert "too few log statements" in capsys.readouterr().err
