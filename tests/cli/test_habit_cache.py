import errno
import os
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import COMMAND, git, java, put, stage, state

from lance_cli.propose import catalogue
from lance_cli.propose.habits import Habits
from lance_cli.propose.situation import Situation
from lance_cli.settings import Settings
from lance_cli.workspace import habit_cache, snapshots
from lance_cli.workspace.cache_files import CacheFiles
from lance_cli.workspace.git import Repository
from lance_cli.workspace.scope import Scope
from lance_cli.workspace.snapshots import Stored, WorkTree

CACHE = Path(".git/lance/habits-stored")
AROUND = Situation("Heir1", "save", "catch", "Exception e", "", ("send(3);",), (), (), True, True, True)


def heir(number, parent="Middle", level="warn"):
    body = f'try {{ send({number}); }} catch (Exception e) {{ log.{level}("Could not send {number}", e); }}'
    return f"package shop; class Heir{number} extends {parent} {{ void save() {{ {body} }} }}"


def base(field="org.slf4j.Logger log"):
    return f"package shop; class Base {{ protected {field}; }}"


@pytest.fixture
def project(repository):
    put("shop/Base.java", base())
    put("shop/Middle.java", "package shop; class Middle extends Base {}")
    for number in range(14):
        put(f"shop/Heir{number}.java", heir(number))
    put("shop/Store.java", java("remove"))
    git("add", ".")


@pytest.fixture
def files_read(monkeypatch):
    paths, digest = [], catalogue.digest_if_it_logs
    monkeypatch.setattr(catalogue, "digest_if_it_logs", lambda *both: paths.append(both[1]) or digest(*both))
    return paths


def cached_habits(kind=Stored):
    """After checking them against habits that are read from scratch."""
    scope, other = (Scope(kind(Repository(Path.cwd())), Settings(), {}) for _ in range(2))
    cached, fresh = (
        habit_cache.habits_of(scope, CacheFiles(scope), lambda done, total: None),
        Habits(other.project),
    )
    assert sorted(cached.digests) == sorted(fresh.digests)
    for path, digest in fresh.digests.items():
        assert np.array_equal(*(one.counts_elsewhere(digest.keys, path) for one in (cached, fresh)))
        assert cached.shares_that_log(path) == fresh.shares_that_log(path)
        assert cached.index.nearest(AROUND, path, (), 8) == fresh.index.nearest(AROUND, path, (), 8)
    return cached


@pytest.mark.parametrize("kind", [Stored, WorkTree])
def test_only_changed_files_are_read_again(project, files_read, monkeypatch, kind):
    monkeypatch.setattr(snapshots, "_COARSEST_TICK", 0)
    assert len(cached_habits(kind).digests) == 14
    files_read.clear()
    stage("shop/Heir3.java", heir(3, level="error"))
    cached_habits(kind)
    cached_habits(kind)
    assert files_read == ["shop/Heir3.java"]


def test_a_change_to_a_distant_supertype_reaches_its_heirs(project):
    cached_habits()
    stage("shop/Base.java", base("Mathematics log"))
    assert not cached_habits().digests
    stage("shop/Base.java", base())
    assert len(cached_habits().digests) == 14


def test_a_change_to_lomboks_settings_is_noticed(project):
    stage("shop/A.java", '@lombok.extern.slf4j.Slf4j class A { void f() { out.info("Hi"); } }')
    assert "shop/A.java" not in cached_habits().digests
    stage("lombok.config", "lombok.log.fieldName = out")
    assert "shop/A.java" in cached_habits().digests


@pytest.mark.parametrize("kind", [Stored, WorkTree])
def test_any_history_of_edits_gives_the_habits_of_a_fresh_read(project, monkeypatch, kind):
    monkeypatch.setattr(habit_cache, "_MOST_RECENT", 12)
    chance = random.Random(1)
    for _ in range(12):
        for number in chance.sample(range(20), chance.randrange(8)):
            parent = chance.choice(["Base", "Middle", f"Heir{number + 1}"])
            put(f"shop/Heir{number}.java", heir(number, parent, chance.choice(["info", "error"])))
        Path(f"shop/Heir{chance.randrange(20)}.java").unlink(missing_ok=True)
        git("add", "--all")
        cached_habits(kind)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-900] + bytes([data[-900] ^ 1]) + data[-899:],
        lambda data: data.replace(b"habits 1", b"habits 2", 1),
    ],
    ids=["empty", "cut", "flipped", "newer"],
)
def test_a_damaged_cache_is_built_again(project, suggest, damage):
    before = state()
    cold, sound = suggest("--staged", "--explain"), CACHE.read_bytes()
    assert cold.methods == ["remove"] and suggest("--staged", "--explain") == cold
    CACHE.write_bytes(damage(sound))
    assert suggest("--staged", "--explain") == cold
    assert (len(CACHE.read_bytes()), state()) == (len(sound), before)


def test_recent_changes_count_only_beside_the_cache_that_they_were_made_to(project):
    cached_habits()
    stage("shop/Heir3.java", heir(3, level="error"))
    cached_habits()
    CACHE.unlink()
    cached_habits()
    assert CACHE.with_suffix(".recent").exists()
    cached_habits()


def test_another_version_of_lance_reads_everything_again(project, files_read, monkeypatch, tmp_path):
    cached_habits()
    monkeypatch.setattr("lance_cli.__file__", str(put(tmp_path / "other/__init__.py", "")))
    cached_habits()
    assert files_read.count("shop/Heir0.java") == 2


def test_a_cache_that_cannot_be_written_is_done_without(project, suggest, monkeypatch):
    put(".git/lance", "in the way")
    blocked = suggest("--staged")
    assert (blocked.status, blocked.err, blocked.methods) == (0, "", ["remove"])
    Path(".git/lance").unlink()

    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "replace", full)
    assert suggest("--staged") == blocked and not [*CACHE.parent.iterdir()]


def test_two_runs_at_once_agree(project, files_read):
    command = [*COMMAND, "suggest", "--staged", "--format", "json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second and b"remove" in first
    cached_habits()
    assert (files_read, [*CACHE.parent.iterdir()]) == ([], [CACHE])
