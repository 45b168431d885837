"""A report's figures as titled tables, for the page and the terminal alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lance_train.evaluation import published
from lance_train.evaluation.one_removed import Variant

Figures = Mapping[str, Any]
_MAIN = ("position", "level", "message", "all_three", "bleu_4")
_DETAIL = ("answered", "message_and_throwable", "message_as_in_paper", "mean_bleu_4", "rouge_l")
_HEADINGS = {"bleu_4": "BLEU-4", "mean_bleu_4": "mean BLEU-4", "rouge_l": "ROUGE-L"}
_MARKS = {"+": "right", "-": "wrong", "*": "either"}
_CAVEATS = (
    "These figures are quoted, and come from other test sets. The tools see only the method, so the row "
    "“method alone” or “raw output” is the one to compare. LANCE's test set shares its projects with the "
    "training data, as the paper's datasets do here unless they are split by project; held-out projects are "
    "harder. The test projects of lance's own manifest are five of AL-Bench's ten: near that benchmark, not "
    "the benchmark itself. BLEU depends on its definition, and ours is not comparable with this column."
)


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    plots: Sequence[str] = ()
    is_headline: bool = False  # printed too


def _cell(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{value['percent']:.1f} ({value['low']:.1f} to {value['high']:.1f})" if value["of"] else ""
    return "" if value is None else f"{value:,}"


def _table(corner: str, rows: Mapping[str, Figures], *columns: str) -> tuple[list[str], list[list[str]]]:
    header = [corner, *(_HEADINGS.get(column, column.replace("_", " ")) for column in columns)]
    return header, [[name, *(_cell(row.get(column)) for column in columns)] for name, row in rows.items()]


def variant_name(variant: str, report: Figures) -> str:
    is_gated = variant == Variant.suggest and report["about"]["kind"] == "rewriter"
    return "gated output" if is_gated else str(variant)


def _one_removed(report: Figures) -> Iterator[Section]:
    measured = report["one_removed"]
    variants = {
        variant_name(variant, report): measured[variant] for variant in Variant if variant in measured
    }

    def part(key: str) -> dict[str, Figures]:
        return {name: figures[key] for name, figures in variants.items()}

    yield Section(
        "One statement removed, one asked for",
        "No answer is a miss on every count. Retrieval alone is given the placer's position.",
        *_table("answered by", part("overall"), "statements", *_MAIN),
        is_headline=True,
    )
    tools = {name: dict(zip(_MAIN, row, strict=True)) for name, row in published.TOOLS.items()}
    yield Section("Published figures", _CAVEATS, *_table("tool", tools, *_MAIN))
    yield Section(
        "Messages that occur nowhere else in their repository",
        "These cannot be had by copying another statement as it is.",
        *_table("answered by", part("unique_messages"), "statements", *_MAIN),
        is_headline=True,
    )
    baselines = (Variant.rule, Variant.retrieval)
    models = {name: figures for name, figures in part("overall").items() if name not in baselines}
    if models:
        yield Section(
            "Other scores of the message",
            "The paper's BLEU-4 is a mean over statements; its best model has 15.",
            *_table("answered by", models, *_DETAIL),
        )
    for name, projects in part("projects").items():
        yield Section(f"By project: {name}", "", *_table("project", projects, "statements", *_MAIN))


def _paper(report: Figures) -> Iterator[Section]:
    ours = {variant_name(variant, report): figures for variant, figures in report["paper"].items()}
    rows = []
    for marks in next(iter(ours.values()))["table_3"]:
        verdicts = [_MARKS[mark] for mark in marks] if marks[0] in _MARKS else [marks, "", ""]
        own = [figures["table_3"][marks] for figures in ours.values()]
        theirs = published.TABLE_3.get(marks, [None] * len(published.SCENARIOS))
        rows.append([*verdicts, *("" if value is None else f"{value:.2f}" for value in [*own, *theirs])])
    yield Section(
        "The paper's Table 3: right and wrong parts",
        "The message is all between the call's parentheses, but for spaces. Wrong syntax is wrong on all "
        f"three. The paper's columns are of its own {published.STATEMENTS:,} statements.",
        ["level", "position", "message", *ours, *(f"paper: {name}" for name in published.SCENARIOS)],
        rows,
    )
    for name, figures in ours.items():
        quoted = ("paper: level", "paper: all three")
        levels = {
            level: row | dict(zip(quoted, published.TABLE_4[level], strict=True))
            for level, row in figures["table_4"].items()
        }
        yield Section(
            f"The paper's Table 4, by the author's level: {name}",
            "The paper's columns are of its best model.",
            *_table("author's level", levels, "statements", "level", "all_three", *quoted),
        )
    yield Section(
        "The paper's Figures 2 and 3: how far off",
        "Cases without an answer are in no bar. For its best model the paper's text gives the first two "
        "bars of each. Of its 12,020 cases, 483 are over two levels off, and 723 over 100 tokens.",
        [],
        [],
        ("figure_2", "figure_3"),
    )


def _counts(corner: str, table: Mapping[str, Mapping[str, int]]) -> tuple[list[str], list[list[str]]]:
    kinds = sorted({kind for row in table.values() for kind in row})
    return _table(
        corner, {name: {"all": sum(row.values()), **row} for name, row in table.items()}, "all", *kinds
    )


def _default_mode(report: Figures) -> Iterator[Section]:
    figures = report["default_mode"]

    def rates(corner: str, rows: Mapping[str, Figures]) -> tuple[list[str], list[list[str]]]:
        sized = {
            name: {"suggestions": row["precision"]["of"], "logged_methods": row["recall"]["of"], **row}
            for name, row in rows.items()
        }
        return _table(corner, sized, "suggestions", "precision", "logged_methods", "recall")

    rows = {"suggest": figures["overall"], "log every swallowed exception": figures["rule"]}
    yield Section(
        "Default mode",
        f"{figures['methods']:,} methods drawn at their natural rate, each without its logs. Precision: the "
        "suggestions in a block where the author logged. Recall: the logged methods that get one of those.",
        *rates("answered by", rows),
        ("curve", "calibration"),
        is_headline=True,
    )
    fifths = {str(number): fifth for number, fifth in enumerate(figures["calibration"], 1)}
    yield Section(
        "Default mode: confidence",
        "The mean stated confidence and the observed precision, in each fifth of the suggestions.",
        *_table("fifth", fifths, "stated", "observed"),
        is_headline=True,
    )
    yield Section("Default mode by project", "", *rates("project", figures["projects"]))
    yield Section("Default mode by threshold", "", *rates("threshold", figures["curve"]), is_headline=True)
    yield Section(
        "Default mode: missed methods",
        "By the cause and the kind of the logged block that came closest to a suggestion.",
        *_counts("cause", figures["misses"]),
    )
    yield Section("Default mode: false suggestions", "", *_counts("where", figures["false_suggestions"]))


def _logbench(report: Figures) -> Iterator[Section]:
    figures = report["logbench"]
    rows = {
        "suggest": figures["overall"],
        "suggest, outside level guards": figures["unguarded"],
        "GitHub Copilot, quoted": published.COPILOT_ON_LOGBENCH,
    }
    yield Section(
        "LogBench-O: bare methods, position given",
        f"Drawn cases left out, since lance reads no log statement on their line: {figures['left_out']}. "
        "A guard such as isDebugEnabled() stays in the benchmark's input and can give the level away. "
        "Our BLEU-4 is not comparable with the quoted one.",
        *_table("answered by", rows, "statements", "answered", "level", "message", "bleu_4"),
        is_headline=True,
    )


def _memorisation(report: Figures) -> Iterator[Section]:
    figures = report["memorisation"]
    row = {"long_messages": figures["repeated"]["of"], **figures}
    yield Section(
        "Memorisation",
        "Of the messages with eight words or more, those that repeat one of this run's training messages "
        "and that the project at hand does not hold.",
        *_table("answered by", {"suggest": row}, "messages", "long_messages", "repeated"),
        is_headline=True,
    )


def _samples(report: Figures) -> Iterator[Section]:
    rows = {sample["file"]: sample for sample in report["samples"].values()}
    yield Section(
        "Samples for a reader",
        "A review sample has the right level and position, and another message. Of the paper's 300 such "
        "cases, 85 gave the same information, 209 were meaningful and 6 were meaningless.",
        *_table("file", rows, "cases"),
        is_headline=True,
    )


def sections(report: Figures) -> list[Section]:
    makers = {
        "one_removed": _one_removed,
        "paper": _paper,
        "default_mode": _default_mode,
        "logbench": _logbench,
        "memorisation": _memorisation,
        "samples": _samples,
    }
    return [section for key, make in makers.items() if key in report for section in make(report)]
