import random
import re
import runpy
import subprocess
import sys
from pathlib import Path

from lance_cli.java import syntax

SCRIPT = Path(__file__).parents[2] / "scripts" / "fuzz.py"
CASES = Path(__file__).with_name("gate")


def test_a_seeded_run_finds_no_failure():
    done = subprocess.run([sys.executable, SCRIPT, CASES, "--cases=48"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"statements inserted: ([\d,]+)", done.stdout)[1].replace(",", "")) > 100


def test_mutants_repeat_with_their_seed_and_are_not_all_broken():
    mutated, code = runpy.run_path(str(SCRIPT))["mutated"], (CASES / "Scopes.java").read_bytes()
    mutants = [mutated(code, random.Random(seed)) for seed in range(20)]
    assert mutants[0] == mutated(code, random.Random(0))
    assert {syntax.parse(mutant).has_error for mutant in mutants if mutant != code} == {True, False}
