import json
from dataclasses import replace
from pathlib import Path

from lance_cli.java.outline import outline
from lance_cli.project import Project
from lance_cli.propose.method_text import method_text, tokens
from lance_cli.propose.model import DEFAULT_MODEL
from lance_cli.statement import Statement
from lance_cli.suggest import Request
from lance_train.evaluation import default_mode, logbench, memorisation, samples
from lance_train.evaluation.default_mode import THRESHOLDS, MethodTrial, Pick
from lance_train.evaluation.one_removed import Variant, run_trials, statements_in
from lance_train.evaluation.subject import Subject
from lance_train.removal import without_other_methods
from lance_train.scoring import Answer, Trial

EXAMPLE = (Path(__file__).parents[2] / "examples/InvoiceMailer.java").read_text()
HEAD = "import org.slf4j.Logger;\nclass A {\n  static final Logger log = make();\n"


def subject_of(**sources):
    files = {f"{name}.java": source.encode() for name, source in sources.items()}
    return Subject("p", Project(files, files.get))


def trials_of(subject, variant):
    return run_trials(subject, statements_in(subject), [variant])[variant]


def test_the_authors_token_is_where_the_statement_left_the_method():
    subject = subject_of(
        A=HEAD
        + """  void f() {
    /* é */ log.info("a");
    if (x) log.info("b"); else go();
    if (log.isDebugEnabled()) { log.debug("c"); }
    log.info("d");
  }
}"""
    )
    [method] = subject.methods_in("A.java")
    befores = []
    for (_, _, call), trial in zip(method.logs, trials_of(subject, Variant.rule), strict=True):
        source = tokens(method_text(subject.without(method, [call])))
        befores.append("".join(source[trial.expected.token - 5 : trial.expected.token]))
    assert befores == ["voidf(){", "if(x){", "elsego();", '("c");}']


def test_the_rule_is_right_in_a_bare_catch_and_a_repeated_message_is_not_unique():
    subject = subject_of(
        A=HEAD
        + """  void sendMail() { try { go(); } catch (Exception e) { log.error("Failed to send mail", e); } }
  void b() { go(); log.info("Done"); }
  void c() { log.info("Done"); stop(); }
}"""
    )
    trials = trials_of(subject, Variant.rule)
    assert [trial.token_distance() for trial in trials] == [0, 4, 0]
    assert [trial.verdicts()["all_three"] for trial in trials] == [True, False, False]
    assert [trial.is_unique for trial in trials] == [True, False, False]


def test_retrieval_copies_another_statement_and_the_project_holds_it():
    def source(word):
        return HEAD + f'  void f() {{ try {{ go(); }} catch (Exception e) {{ log.warn("{word}", e); }} }}\n}}'

    trials = trials_of(subject_of(A=source("Ours"), B=source("Theirs")), Variant.retrieval)
    assert [(trial.predicted.statement.template, trial.is_in_input) for trial in trials] == [
        ("Theirs", True),
        ("Ours", True),
    ]


def test_a_method_alone_keeps_fields_getters_and_what_is_around_it():
    subject = subject_of(
        A=HEAD
        + """  Runnable r = () -> { log.info("gone"); };
  int getX() { return x; }
  void before() { new B() { int inner() { return 1; } }; log.info("gone"); }
  void outer() { new B() { void other() { log.info("gone"); } void f() { go(); } }; }
  int after() { log.info("gone"); return x; }
}"""
    )
    code, number = without_other_methods(next(m for m in subject.methods_in("A.java") if m.name == "f"))
    left = outline(subject_of(A=code.decode()).project.unit("A.java"))
    assert [method.name for method in left] == ["getX", "outer", "f"] and number == 2
    assert b"gone" not in code and b"Runnable r = null;" in code


def test_no_other_log_of_the_file_or_the_project_reaches_a_method_alone():
    def answer(level):
        logs = "".join(f'  void f{n}() {{ log.{level}("Going {level}"); go(); }}\n' for n in range(9))
        own = HEAD + '  void f() { log.info("Own"); go(); }\n' + logs + "}"
        subject = subject_of(A=own, B=HEAD + logs + "}")
        found = run_trials(subject, statements_in(subject)[:1], [Variant.suggest, Variant.alone])
        return [trial.predicted for [trial] in found.values()]

    (with_trace, alone_with_trace), (with_error, alone_with_error) = answer("trace"), answer("error")
    assert with_trace != with_error and alone_with_trace == alone_with_error


def test_default_mode_gives_the_places_of_suggest_at_every_threshold():
    subject = subject_of(A=EXAMPLE, B=EXAMPLE.replace("Invoice", "Receipt"))
    suggester, picked = subject.suggester, 0
    for original in subject.methods_in("A.java"):
        trial = default_mode.try_method(subject, original)
        request = Request(subject.without(original, [call for _, _, call in original.logs]))
        suggested = [found.confidence for found in suggester.suggest([request])]
        assert sorted(pick.confidence for pick in trial.picks) == sorted(suggested)
        for threshold, picks in zip(THRESHOLDS, trial.picks_by_threshold, strict=True):
            asked = suggester.places(request, threshold)
            assert [pick.confidence for pick in picks] == [place.confidence for place in asked]
        picked += len(trial.picks)
    assert picked


def test_default_mode_cannot_see_the_removed_logs():
    def picks(in_catch):
        body = f"try {{ go(); }} catch (Exception e) {{ {in_catch} stop(e); }} finally {{ end(); }}"
        subject = subject_of(A=HEAD + f"  void f() {{ {body} }}\n}}", B=EXAMPLE)
        return default_mode.try_method(subject, subject.methods_in("A.java")[0]).picks_by_threshold[0]

    logged, unlogged = picks('log.warn("No", e);'), picks("")
    assert [pick.kind for pick in logged if pick.is_right] == ["catch"]
    assert [pick._replace(is_right=False) for pick in logged] == unlogged


def test_a_miss_names_its_cause():
    subject = subject_of(A=HEAD + '  public String toString() { log.info("x"); return ""; }\n}')
    assert default_mode.try_method(subject, subject.methods_in("A.java")[0]).miss == (
        "trivial method",
        "method",
    )


def test_methods_are_drawn_at_one_rate_from_files_with_and_without_logs():
    quiet_files = {f"Q{n}": "class Q { void a() {} void b() {} }" for n in range(400)}
    logging = HEAD + "".join(f'void f{n}() {{ log.info("x"); }}' for n in range(800)) + "}"
    drawn = list(default_mode.drawn_methods(subject_of(A=logging, ATest=logging, **quiet_files), 0.25))
    logged = sum(bool(method.logs) for method in drawn)
    assert 150 < logged < 250 and 150 < len(drawn) - logged < 250


def test_precision_counts_suggestions_and_recall_counts_logged_methods():
    def method(is_logged, *picks):
        picks = [Pick("catch", 1, confidence, is_right) for confidence, is_right in picks]
        return MethodTrial("p", "A.java", 1, is_logged, picks, [picks] * len(THRESHOLDS), [], None)

    summary = default_mode.summary(
        [
            method(True, (0.9, True), (0.8, True), (0.5, False)),
            method(True, (0.7, True)),
            method(True),
            method(True),
            method(False, (0.6, False)),
            method(False),
        ]
    )
    assert [summary["overall"][name]["percent"] for name in ("precision", "recall")] == [60, 50]
    fifths = [(fifth["stated"], fifth["observed"]["percent"]) for fifth in summary["calibration"]]
    assert fifths == [(50, 0), (60, 0), (70, 100), (80, 100), (90, 100)]
    assert summary["rule"]["precision"]["percent"] is None


def test_only_long_training_messages_that_the_input_lacks_are_memorised(tmp_path):
    learned = "Could not reach the remote ~host name~ { host} after many tries ^ e"
    (tmp_path / "train.jsonl").write_text(
        "".join(json.dumps({"target": t}) + "\n" for t in (learned, "Done"))
    )

    def trial(*texts):
        answer = Answer((), 0, Statement("warn", texts, ("url",) * (len(texts) - 1)), "")
        return Trial("p", "A.java", 1, answer, answer)

    copy = trial("Could not reach the remote hostName ", " after many tries.")
    fresh = trial("Could not reach the local hostName ", " after many tries")
    trials = [copy, replace(copy, is_in_input=True), fresh, fresh, trial("Done")]
    summary = memorisation.summary(trials, tmp_path / "train.jsonl")
    assert (summary["repeated"]["percent"], summary["repeated"]["of"], summary["messages"]) == (25, 4, 5)


def test_logbench_gives_the_line_and_leaves_out_what_is_no_log(tmp_path):
    cases = {
        "catch": ("try {\ngo();\n} catch (Exception e) {\nLOG.\n}", 5, 'LOG.error("Failed", e);'),
        "braceless": ("if (x)\nlog.\ngo();", 3, 'log.warn("x");'),
        "guarded": ("if (log.isDebugEnabled()) {\nlog.\n}\ngo();", 3, 'log.debug("x");'),
        "comment": ("// log.\ngo();", 2, '// log.info("x");'),
    }
    for name, (body, line, content) in cases.items():
        (tmp_path / f"p_A_{name}.java").write_text(f"void f() {{\n{body}\n}}")
        (tmp_path / f"p_A_{name}_config.txt").write_text(
            f"Removed lines: {line}\nRemoved content:\n{content}"
        )
    summary, trials = logbench.evaluate(logbench.answer_files(tmp_path), DEFAULT_MODEL, 10)
    assert [trial.expected.statement.level for trial in trials] == ["warn", "error", "debug"]
    assert all(trial.predicted for trial in trials) and trials[1].predicted.statement.throwable == "e"
    assert (summary["left_out"], summary["unguarded"]["statements"]) == (1, 2)


def test_a_readers_case_is_the_method_with_the_statement_marked_in_place():
    method = "  void f() {\n    try {\n      go();\n    } catch (Exception e) {\n    }\n  }"
    subject = subject_of(**{f"A{n}": f"{HEAD}// é\n{method}\n}}" for n in range(40)})
    for always in (False, True):
        [case] = samples.for_reading(subject, 1, always)
        lines = case.split("\n\n")[1].splitlines()
        assert [line[1:] for line in lines if line[0] == " "] == method.splitlines()
        assert lines[4].startswith("+      log.")
