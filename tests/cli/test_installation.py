import shutil
import sys
import venv

import pytest
from cli_support import CHECKOUT, run


def wheel_from_source_package(published, folder):
    """By default, `build` makes the source package, and then the wheel from that."""
    built = run(sys.executable, "-m", "build", "--outdir", folder, published)
    assert built.status == 0, built.err
    return next(folder.glob("*.whl"))


def git_url(published, folder):
    return f"git+{published.as_uri()}"


@pytest.mark.parametrize("source", [wheel_from_source_package, git_url])
def test_an_installed_copy_runs_the_main_job_without_torch(source, published, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    programs, package = tmp_path / "venv/bin", source(published, tmp_path / "dist")
    installed = run(
        sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", package
    )
    assert installed.status == 0, installed.err
    assert "No module named 'torch'" in run(programs / "python", "-c", "import torch").err

    shutil.copy(CHECKOUT / "examples/InvoiceMailer.java", ".")
    result = run(programs / "lance", "suggest", "InvoiceMailer.java", "--format", "json")
    assert result.status == 0 and "deleteInvoice" in result.methods

    training = run(programs / "lance", "train", "finetune", "--task", "message", "--run", "run")
    assert training.status == 2 and "[train]" in training.err and len(training.err.splitlines()) == 1
