"""The paper's stages under the preset `smoke`, from a git repository to a suggestion."""

import itertools
import json
import shutil
import subprocess

import pytest
from filelock import FileLock
from sentencepiece import SentencePieceProcessor

from lance_cli.main import main
from lance_train.models import TOKENIZER_FILE, load_trained
from lance_train.paper import datasets, recipe
from lance_train.paper.recipe import Scenario, ScheduleName
from lance_train.presets import PRESETS

VERBS = ["send", "open", "close", "read", "load", "save", "check", "copy", "move", "sign", "lock", "scan"]
NOUNS = ["file", "socket", "stream", "queue", "order", "user", "report", "index", "image", "record"]
LOG = 'log.warn("Gave up", e);'


def java(noun, log=LOG):
    methods = (
        f"  void {verb}(String {noun}) {{\n    try {{\n      store.{verb}({noun});\n"
        f"    }} catch (Exception e) {{\n      {log}\n      store.reset();\n    }}\n  }}\n"
        f"  int {verb}Count(String {noun}) {{\n    return store.count({noun}) + 1;\n  }}\n"
        for verb in VERBS
    )
    return (
        "import org.slf4j.Logger;\nimport org.slf4j.LoggerFactory;\n\n"
        f"/** Looks after each {noun} in a store. */\nclass {noun.title()}s {{\n"
        f"  static final Logger log = LoggerFactory.getLogger({noun.title()}s.class);\n"
        f"  Store store;\n{''.join(methods)}}}\n"
    )


def train(run, *arguments):
    return main(["train", *map(str, arguments), "--run", str(run), "--preset", "smoke"])


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    repository, run = tmp_path_factory.mktemp("repository"), tmp_path_factory.mktemp("run")
    for noun in NOUNS:
        (repository / f"{noun.title()}s.java").write_text(java(noun))
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=repository, check=True)
    assert train(run, "data", repository) == 0
    assert train(run, "tokenizer") == 0
    return run


@pytest.fixture
def run(prepared, tmp_path):
    return shutil.copytree(prepared, tmp_path / "run")


def origin(folder):
    return json.loads((folder / "origin.json").read_text())


def test_smoke_goes_from_a_repository_to_a_suggestion(run, tmp_path, capsys):
    for stage in ("pretrain", "finetune", "export", "eval"):
        assert train(run, stage) == 0
    report = json.loads((run / "report.json").read_text())
    assert report["paper"]["raw output"]["table_3"]["+++"] >= 50
    assert "<svg" in (run / "report.html").read_text()

    (tmp_path / "Files.java").write_text(java("file", log=""))
    capsys.readouterr()
    assert (
        main(["suggest", f"{tmp_path}/Files.java:9", "--model", str(run / "model"), "--format", "json"]) == 0
    )
    [found] = json.loads(capsys.readouterr().out)
    assert (found["method"], found["statement"]) == ("send", LOG)


def test_the_sweep_runs_all_16_and_its_best_schedule_is_used(run, capsys):
    assert train(run, "pretrain", "--scenario", "multi-task", "--steps", 2) == 0
    assert train(run, "sweep", "--steps", 2) == 0
    printed = capsys.readouterr().out
    assert all(word in printed for word in ("Table 2", "15.12", *Scenario, *ScheduleName))
    losses = {
        (scenario, schedule): json.loads((run / f"sweep/{scenario}.{schedule}/score.json").read_text())[
            "validation_loss"
        ]
        for scenario, schedule in itertools.product(Scenario, ScheduleName)
    }
    assert len(set(losses.values())) == 16
    assert origin(run / "sweep/multi-task.constant")["a pre-training up to step"] == 2

    assert train(run, "finetune", "--scenario", "none", "--steps", 1) == 0
    best = min(ScheduleName, key=lambda schedule: losses["none", schedule])
    assert origin(run / "finetune/none")["--schedule"] == best != recipe.CHOSEN_SCHEDULES[Scenario.none]


def test_java_survives_the_vocabulary_of_another_t5(run, tmp_path, tiny_t5, english_tokenizer):
    english = SentencePieceProcessor(model_proto=english_tokenizer)
    assert english.unk_id() in english.encode("{")
    tiny_t5(english.get_piece_size()).save_pretrained(tmp_path / "t5")
    (tmp_path / "t5" / TOKENIZER_FILE).write_bytes(english_tokenizer)
    assert train(run, "pretrain", "--from", tmp_path / "t5", "--steps", 1) == 0
    assert train(run, "finetune", "--steps", 1) == 0
    assert train(run, "export") == 0
    assert load_trained(run / "finetune/denoising").config.d_model == 32
    fitted = SentencePieceProcessor(model_file=str(run / "model/rewriter" / TOKENIZER_FILE))
    code = r'if ( a < b [ 0 ] ) { c = "\n  ^~" ; }<extra_id_7> x<LOG_STMT>'
    assert fitted.decode(fitted.encode(code)) == code
    assert {"<extra_id_7>", "<LOG_STMT>"} <= set(fitted.encode(code, out_type=str))


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["finetune"], "lance train pretrain --scenario denoising"),
        (["pretrain", "--scenario", "none"], "has no pre-training"),
        (["pretrain", "--steps", 1, "--minutes", 1], "either --steps or --minutes"),
        (["export", "--task", "method"], "lance train finetune"),
    ],
)
def test_a_mistake_gets_one_line(run, capsys, arguments, advice):
    assert train(run, *arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert advice in line


def test_stages_before_their_inputs_say_what_to_run(run, tmp_path, capsys):
    shutil.rmtree(run / "tokenizer")
    for folder, stage, advice in ((tmp_path, "sweep", "train data"), (run, "pretrain", "train tokenizer")):
        assert train(folder, stage) == 2
        assert advice in capsys.readouterr().err


def test_a_model_is_not_trained_on_under_another_preset_or_on_other_datasets(run, capsys):
    assert train(run, "pretrain", "--steps", 1) == 0
    assert main(["train", "pretrain", "--run", str(run)]) == 2
    assert "was begun with --preset smoke" in capsys.readouterr().err
    datasets.summary_file(datasets.folder(run)).write_text(
        json.dumps(datasets.summary(run) | {"stamp": "new"})
    )
    assert train(run, "finetune") == 2
    assert "was begun with the datasets" in capsys.readouterr().err


def test_two_runs_do_not_train_in_one_folder(run, capsys):
    with FileLock(run / "pretrain/denoising/lock"):
        assert train(run, "pretrain") == 2
    assert "another run" in capsys.readouterr().err


def test_the_paper_preset_is_the_papers():
    paper = PRESETS["paper"]
    stages = paper.pretraining, paper.search, paper.finetuning
    assert [stage.steps for stage in stages] == [300_000, 100_000, 200_000]
    assert {(stage.batch_size, stage.optimizer, stage.packed, stage.dropout) for stage in stages} == {
        (128, "adafactor", True, 0.1)
    }
    rates = [recipe.schedule(name, paper.schedule_steps).rate(40_000, 0.1) for name in ScheduleName]
    assert rates == pytest.approx([0.001, 0.01, 0.005, 0.001])
