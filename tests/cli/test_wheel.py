import shutil
import sys
import venv

from cli_support import CHECKOUT, run


def test_the_wheel_runs_the_main_job_without_torch(published, tmp_path):
    built = run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path / "dist", published)
    assert built.status == 0, built.err
    venv.create(tmp_path / "venv", symlinks=True)
    programs = tmp_path / "venv/bin"
    (wheel,) = (tmp_path / "dist").iterdir()
    installed = run(
        sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", wheel
    )
    assert installed.status == 0, installed.err
    assert "No module named 'torch'" in run(programs / "python", "-c", "import torch").err

    shutil.copy(CHECKOUT / "examples/InvoiceMailer.java", ".")
    result = run(programs / "lance", "suggest", "InvoiceMailer.java", "--format", "json")
    assert result.status == 0 and "deleteInvoice" in result.methods

    training = run(programs / "lance", "train", "finetune", "--task", "message", "--run", "run")
    assert training.status == 2 and "[train]" in training.err and len(training.err.splitlines()) == 1
