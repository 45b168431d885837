import io
import os
import shutil
import sys

import pytest
from cli_support import CHECKOUT, Result, git, put

from lance_cli.main import main


@pytest.fixture(scope="module", autouse=True)
def _no_personal_settings(tmp_path_factory):
    settings = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "PRE_COMMIT", "NO_COLOR", "FORCE_COLOR", "TTY_")):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(put(tmp_path_factory.mktemp("git") / "config", settings)))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("TERM", "xterm")
        yield


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def repository(folder):
    git("init", "--quiet")
    return folder


@pytest.fixture
def lance(capsysbinary, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(list(map(str, arguments)))
        out, err = capsysbinary.readouterr()
        assert b"internal error" not in err
        return Result(status, out, err.decode())

    return run


@pytest.fixture
def suggest(lance):
    return lambda *arguments, **options: lance("suggest", "--format", "json", *arguments, **options)


@pytest.fixture(scope="module")
def published(tmp_path_factory, _no_personal_settings):
    """This project as others would clone it, with the changes that are not committed yet."""
    copy = tmp_path_factory.mktemp("published")
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-per-directory=.gitignore", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    git("init", "--quiet", cwd=copy)
    git("add", ".", cwd=copy)
    git("commit", "--quiet", "--message", "Publish", cwd=copy)
    return copy
