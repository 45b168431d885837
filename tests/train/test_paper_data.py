"""`lance train data`, `merge` and `tokenizer`, from git repositories to the paper's datasets."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool

import pytest
from corpus_support import java_file, manifest, repository, shop
from hypothesis import given, settings
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor

from lance_cli.java.outline import outline
from lance_cli.main import main
from lance_cli.propose.method_text import joined, method_text, tokens
from lance_train import corpus
from lance_train.paper import datasets
from lance_train.paper.datasets import Dataset
from lance_train.parallel import each_apart
from lance_train.removal import without_logs

LOGGED = [dataset for dataset in Dataset if dataset != Dataset.denoise]
ODD_METHODS = f"""
    void nine() {{ a++; }}
    void ten() {{ a(); }} // that is ten tokens
    void fits() {{ {"a++;" * 167} b(); }}
    void tooLong() {{ {"a++;" * 166} b(); b(); }}
    void guarded(int a) {{ if (log.isDebugEnabled()) {{ log.debug("one"); }} run(a); }}
    void shared(int a) {{ if (log.isDebugEnabled()) {{ log.debug("one"); log.debug("two"); }} }}
    void bare(int a) {{ if (a > 0) log.error("größer"); else run(a); }}
    void outer() {{ pool(new Runnable() {{ public void run() {{ log.info("inner"); }} }}); }}
"""


def train(run, *arguments):
    return main(["train", *map(str, arguments), "--run", str(run), "--preset", "smoke"])


def stored(run, *chosen):
    return "".join(datasets.rows_file(datasets.folder(run), dataset).read_text() for dataset in chosen)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    copies = {"Copy.java": shop("Fig").replace("    ", "\t/* moved */"), "Stolen.java": shop("Kiwi")}
    splits = {
        repository(root / "a", {"Store.java": shop("Fig")}).as_uri(): "train",
        repository(root / "b", {"Store.java": shop("Plum"), **copies}): "train",
        repository(root / "c", {"Store.java": shop("Lime", 3)}).as_uri(): "valid",
        repository(root / "d", {"Store.java": shop("Kiwi")}): "test",
    }
    return manifest(root / "manifest.tsv", splits)


@pytest.fixture(scope="module")
def run(sources):
    assert train(sources.parent / "run", "data", sources) == 0
    return sources.parent / "run"


def test_the_methods_are_dealt_out_as_in_the_paper_without_copies(run, sources, capsys):
    summary = datasets.summary(run)
    assert summary["methods"] == {"denoise": 40, "position": 20, "train": 16, "valid": 2, "test": 2}
    assert summary["instances"] == {"denoise": 40, "position": 40, "train": 32, "valid": 4, "test": 4}
    targets = [{found.target for found in datasets.instances(run, dataset)} for dataset in LOGGED]
    assert len(set.union(*targets)) == sum(map(len, targets)) == 40
    assert train(run, "data", sources) == 0
    assert ["fine-tuning:", "train", "16", "32", "61,597"] in map(
        str.split, capsys.readouterr().out.splitlines()
    )


def test_nothing_of_a_held_out_project_is_stored(run):
    everything = "".join(file.read_text() for file in datasets.folder(run).iterdir())
    assert "Sells one Plum from shelf 3." in everything
    assert [word for word in ("Kiwi", "Lime", "Licensed") if word in everything] == []


def test_a_split_by_project_scores_on_the_held_out_ones(sources, tmp_path):
    assert train(tmp_path, "data", sources, "--split-by", "project", "--files", "0") == 0
    methods = datasets.summary(tmp_path)["methods"]
    assert methods == {"denoise": 40, "position": 20, "train": 20, "valid": 3, "test": 20}
    assert "Kiwi" in stored(tmp_path, Dataset.test) and "Lime" in stored(tmp_path, Dataset.valid)
    assert "Kiwi" not in stored(tmp_path, Dataset.denoise, Dataset.position, Dataset.train)


def test_a_method_keeps_its_dataset_when_a_large_corpus_grows(tmp_path):
    first, second = (repository(tmp_path / name, {"Store.java": shop(name, 400)}) for name in ("Fig", "Plum"))
    held_out = []
    for listed in ([first], [first, second]):
        assert train(tmp_path / "run", "data", *listed) == 0
        held_out.append({row for row in stored(tmp_path / "run", Dataset.test).splitlines() if "Fig" in row})
    assert held_out[0] and held_out[0] == held_out[1]


def test_lengths_guards_and_local_classes(tmp_path):
    run = tmp_path / "run"
    assert train(run, "data", repository(tmp_path / "odd", {"Store.java": java_file(ODD_METHODS)})) == 0
    plain = {tuple(tokens(row["text"])) for row in datasets.rows(run, Dataset.denoise)}
    assert {(parts[1], len(parts)) for parts in plain} == {("ten", 10), ("fits", 511)}
    found = [instance for dataset in LOGGED for instance in datasets.instances(run, dataset)]
    assert len(found) == 5
    assert {
        'void guarded ( int a ) { log . debug ( "one" ) ; run ( a ) ; }',
        'void bare ( int a ) { if ( a > 0 ) { log . error ( "größer" ) ; } else run ( a ) ; }',
        'public void run ( ) { log . info ( "inner" ) ; }',
    } < {instance.target for instance in found}
    project = corpus.open_project(*corpus.load(run, "train"))
    for instance in found:
        unit = project.unit(instance.path)
        call = outline(unit)[instance.method].logs[instance.log][2]
        stripped = project.replacing({unit.path: without_logs(unit, [call])}).unit(unit.path)
        assert method_text(outline(stripped)[instance.method]) == instance.source


def test_position_data_marks_the_place(run):
    for instance, pair in zip(
        datasets.instances(run, Dataset.position), datasets.pairs(run, Dataset.position), strict=True
    ):
        assert pair.source == f"LOG_STMT: {instance.source}"
        assert pair.target.replace("<LOG_STMT>", f" {instance.statement}") == instance.target


@pytest.mark.parametrize("length", [10, 100, 511])
def test_denoising_hides_15_percent_and_the_target_restores_them(length):
    text = " ".join(f"a{number}" for number in range(length))
    source, target = datasets.masked(text, random.Random(length))
    assert target.count(" ") == round(0.15 * length)
    for hidden in target.split("<")[1:]:
        sentinel, _, span = hidden.partition(">")
        source = source.replace(f"<{sentinel}>", span)
    assert source == f"DENOISE: {text}"


def test_shards_merge_into_the_same_datasets_without_their_clones(run, sources, tmp_path, capsys):
    shards = [tmp_path / name for name in "123"]
    for shard in shards:
        assert train(shard, "data", sources, "--shard", f"{shard.name}/3") == 0
        shutil.rmtree(shard / "clones", ignore_errors=True)
    assert train(tmp_path / "all", "merge", *shards[:2]) == 2
    assert "each of the 3 shards is needed once" in capsys.readouterr().err
    assert train(tmp_path / "all", "merge", run, *shards) == 2
    assert "other sources or settings" in capsys.readouterr().err
    assert train(tmp_path / "all", "merge", *reversed(shards)) == 0
    assert stored(tmp_path / "all", *Dataset) == stored(run, *Dataset)
    assert corpus.open_project(*corpus.load(tmp_path / "all", "valid")).java_paths == ["Store.java"]


def test_bad_repositories_are_skipped_and_tried_again(tmp_path, capsys):
    good, damaged = (
        repository(tmp_path / name, {"Store.java": shop(name, 2)}) for name in ("good", "damaged")
    )
    tree = subprocess.check_output(["git", "rev-parse", "HEAD^{tree}"], cwd=damaged, text=True).strip()
    (damaged / ".git/objects" / tree[:2] / tree[2:]).unlink()
    run, listed = tmp_path / "run", [good.as_uri(), damaged, (tmp_path / "late").as_uri()]
    assert train(run, "data", *listed) == 0
    said = capsys.readouterr().err
    assert "1 mined, 0 without Log4j, 2 failed" in said and "internal error" not in said

    shutil.rmtree(good)  # its clone is enough
    repository(tmp_path / "late", {"Store.java": shop("late", 2)})
    interrupted = run / "clones" / f"{tmp_path.name}+late.part"
    interrupted.mkdir()
    (interrupted / "shallow.lock").touch()
    assert train(run, "data", *listed) == 0
    assert datasets.size(run, Dataset.denoise) == 4


def test_a_job_that_is_killed_takes_no_other_along():
    jobs = dict(each_apart(signal.raise_signal, [signal.SIGKILL, signal.SIGCONT, signal.SIGWINCH], "", []))
    assert isinstance(jobs.pop(signal.SIGKILL).exception(), BrokenProcessPool)
    assert [job.exception() for job in jobs.values()] == [None, None]


def test_a_search_s_results_need_log4j(tmp_path, capsys):
    pom = "<project><dependencies><dependency><groupId>log4j</groupId></dependency></dependencies></project>"
    repository(tmp_path / "a+with", {"Store.java": shop("Fig", 1), "pom.xml": pom})
    repository(tmp_path / "a+without", {"Store.java": shop("Plum", 1)})
    (tmp_path / "results.csv").write_text(
        "Name,Commits,License\na/with,7,MIT License\na/without,7,MIT License"
    )
    arguments = ["data", tmp_path / "results.csv", "--clones", tmp_path]
    assert train(tmp_path / "run", *arguments) == 2
    assert "no listed repository meets the criteria" in capsys.readouterr().err
    for options, count in (([], 1), (["--no-log4j"], 2)):
        assert train(tmp_path / "run", *arguments, "--min-commits", "7", *options) == 0
        assert datasets.size(tmp_path / "run", Dataset.denoise) == count


def test_a_token_in_a_url_is_not_recorded(tmp_path):
    repository(tmp_path / "a+b", {"Store.java": ""})
    found = corpus.localise(corpus.Repository("a+b", "https://me:token@example.invalid/a/b"), tmp_path)
    assert found.origin == "https://example.invalid/a/b" and "token@" not in str(found)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_while_mining_ends_the_run_with_one_line(run, sources, tmp_path, capsys):
    (tmp_path / "methods").mkdir()
    (tmp_path / "methods" / f"{min((run / 'methods').iterdir()).name}.part").symlink_to("/dev/full")
    assert train(tmp_path, "data", sources) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith(".jsonl.gz: no space left on device")
    assert train(tmp_path, "data", sources) == 0
    assert stored(tmp_path, *Dataset) == stored(run, *Dataset)


def test_a_full_disk_while_sorting_keeps_the_datasets(run, sources, monkeypatch, capsys):
    before, cramped = stored(run, *Dataset), sqlite3.connect("")
    cramped.execute("PRAGMA max_page_count = 3")
    monkeypatch.setattr(sqlite3, "connect", lambda name: cramped)
    assert train(run, "data", sources, "--split-by", "project") == 2
    assert capsys.readouterr().err.splitlines()[-1].endswith("database or disk is full")
    assert stored(run, *Dataset) == before


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["tokenizer"], "run `lance train data` first"),
        (["merge", "elsewhere"], "run `lance train data --shard K/N` first"),
        (["data", ".", "--shard", "3/2"], "K from 1 to N"),
        (["data", ".", "--split-by", "project"], "train, valid and test repositories"),
    ],
)
def test_a_stage_that_cannot_run_says_why_in_one_line(tmp_path, capsys, arguments, advice):
    assert train(tmp_path, *arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert advice in line


def test_a_missing_extra_is_named_in_one_line(tmp_path):
    script = "import sys; sys.modules['tqdm'] = None; from lance_cli.main import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", script, "train", "data", "."], cwd=tmp_path, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and "pip install '.[train]'" in line


@pytest.fixture(scope="module")
def tokenizer(run):
    assert train(run, "tokenizer") == 0
    return SentencePieceProcessor(model_file=str(datasets.tokenizer_file(run)))


def test_the_tokenizer_has_the_recipe_s_special_pieces(tokenizer):
    assert (tokenizer.pad_id(), tokenizer.eos_id(), tokenizer.unk_id()) == (0, 1, 2)
    marks = [datasets.LOG_MARK, *datasets.SENTINELS]
    assert tokenizer.encode(";" + "".join(marks), out_type=str) == ["▁;", *marks]


JAVA_BITS = [
    '"',
    "'",
    "\\",
    '"""\n',
    "\t",
    "  ",
    "\r\n",
    "▁",
    "ﬁ",
    "😀",
    "</s>",
    "<0x41>",
    "<unk>",
    ">>",
    "1e",
    "-",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(JAVA_BITS) | st.text(max_size=4)).map("".join))
def test_java_round_trips_through_the_tokenizer(tokenizer, code):
    text = joined(tokens(code))
    assert tokenizer.decode(tokenizer.encode(text)) == text
    assert tokenizer.decode(tokenizer.encode(text, out_type=str)) == text


def test_given_english_takes_the_place_of_javadoc(run, tokenizer, tmp_path):
    shutil.copytree(run, tmp_path / "run")
    (tmp_path / "english.txt").write_text("The weather is lovely.\n" * 50)
    assert train(tmp_path / "run", "tokenizer", "--english", tmp_path / "english.txt") == 0
    other = SentencePieceProcessor(model_file=str(datasets.tokenizer_file(tmp_path / "run")))
    assert len(tokenizer.encode("shelf")) == len(other.encode("weather")) == 1
    assert min(len(tokenizer.encode("weather")), len(other.encode("shelf"))) > 1


def test_a_blob_that_a_partial_clone_cannot_fetch_spoils_no_other(tmp_path):
    origin = repository(tmp_path / "origin", {"Large.java": shop("Fig"), "Small.java": "class Small {}"})
    subprocess.run(["git", "config", "uploadpack.allowFilter", "true"], cwd=origin, check=True)
    clone = ["git", "clone", "-q", "--bare", "--filter=blob:limit=100", origin.as_uri(), "clone"]
    subprocess.run(clone, cwd=tmp_path, check=True)
    shutil.rmtree(origin)
    found = corpus.Repository("clone", str(tmp_path / "clone"))
    read = corpus.reader_of(found, corpus.blobs_of(found))
    assert [read("Large.java"), read("Small.java")] == [None, b"class Small {}"]
