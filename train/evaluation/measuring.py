"""Runs the chosen measurements in one pass over each repository."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lance_cli.errors import LanceError
from lance_cli.propose.model import is_rewriter
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.data import mined
from lance_train.evaluation import default_mode, logbench, memorisation, one_removed, paper_results, samples
from lance_train.evaluation.default_mode import MethodTrial
from lance_train.evaluation.one_removed import Drawn, Variant
from lance_train.evaluation.report import Report
from lance_train.evaluation.subject import Subject
from lance_train.paper import datasets
from lance_train.parallel import on_all_cores
from lance_train.scoring import Trial

_SAMPLE_NAMES = {False: "default_mode", True: "always"}


@dataclass(frozen=True, kw_only=True)
class Plan:
    run: Path
    model: Path
    split: str
    uses_datasets: bool  # the cases are the paper's held-out methods, not those of held-out projects
    statements: int
    variants: tuple[Variant, ...] = ()
    default_mode: bool = False
    memorisation: bool = False
    reading: int = 0
    logbench: Path | None = None


class _Job(NamedTuple):
    repository: Repository
    drawn: list[Drawn] | None  # None: draw at the rate
    rate: float = 0.0
    reading: int = 0


@dataclass
class _Outcome:
    trials: dict[Variant, list[Trial]] = field(default_factory=dict)
    methods: list[MethodTrial] = field(default_factory=list)
    reading: dict[bool, list[str]] = field(default_factory=dict)


def _jobs_from_projects(plan: Plan) -> list[_Job]:
    """One rate for all, so that each project counts by its size. The largest start first."""
    sizes = {found: mined(found, plan.run)["statements"] for found in corpus.load(plan.run, plan.split)}
    if not (total := sum(sizes.values())):
        raise LanceError(f"the corpus of {plan.run} has no log statement in its {plan.split} split")
    ordered = sorted(sizes, key=lambda repository: -sizes[repository])
    ends = [
        round(plan.reading * size / total) for size in accumulate(map(sizes.__getitem__, ordered), initial=0)
    ]
    return [
        _Job(repository, None, plan.statements / total, end - start)
        for repository, (start, end) in zip(ordered, pairwise(ends), strict=True)
    ]


def _jobs_from_datasets(plan: Plan) -> list[_Job]:
    drawn: dict[str, list[Drawn]] = {}
    for found in islice(datasets.instances(plan.run, datasets.Dataset(plan.split)), plan.statements):
        drawn.setdefault(found.project, []).append(Drawn(found.path, found.method, found.log))
    repositories = [found for found in corpus.load(plan.run, *corpus.SPLITS) if found.name in drawn]
    return [_Job(repository, sorted(drawn[repository.name])) for repository in repositories]


def _work(job: _Job, plan: Plan) -> _Outcome:
    subject, outcome = (
        Subject(job.repository.name, corpus.open_project(job.repository), plan.model),
        _Outcome(),
    )
    if plan.variants:
        drawn = job.drawn or one_removed.drawn_statements(subject, job.rate)
        outcome.trials = one_removed.run_trials(subject, drawn, plan.variants)
    if plan.default_mode:
        methods = default_mode.drawn_methods(subject, job.rate)
        outcome.methods = [default_mode.try_method(subject, method) for method in methods]
    outcome.reading = {always: samples.for_reading(subject, job.reading, always) for always in _SAMPLE_NAMES}
    return outcome


def _rows(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    return [asdict(trial) | trial.verdicts() for trial in trials]


def _add_trials(report: Report, plan: Plan, variant: Variant, trials: list[Trial]) -> None:
    if not trials:
        raise LanceError(f"no log statement was drawn from the {plan.split} split of {plan.run}")
    report.add("one_removed", {variant: one_removed.summary(trials)})
    report.keep_trials(variant.name, _rows(trials))
    if variant in (Variant.suggest, Variant.raw):
        report.add("paper", {variant: paper_results.summary(trials)})
        report.keep_sample(f"review_{variant.name}", samples.for_review(trials))
    if variant is Variant.suggest and plan.memorisation:
        report.add("memorisation", memorisation.summary(trials, memorisation.training_messages(plan.run)))


def _measure_repositories(plan: Plan, report: Report) -> None:
    jobs = _jobs_from_datasets(plan) if plan.uses_datasets else _jobs_from_projects(plan)
    outcomes = list(on_all_cores(partial(_work, plan=plan), jobs, "Evaluating"))
    for variant in plan.variants:
        _add_trials(report, plan, variant, [trial for found in outcomes for trial in found.trials[variant]])
    if plan.default_mode:
        methods = [trial for found in outcomes for trial in found.methods]
        report.add("default_mode", default_mode.summary(methods))
        report.keep_trials("default_mode", [asdict(one) for one in methods if one.is_logged or one.picks])
    for always, name in _SAMPLE_NAMES.items() if plan.reading else ():
        cases = [case for found in outcomes for case in found.reading[always]]
        report.keep_sample(name, random.Random(0).sample(cases, len(cases)))


def measure(plan: Plan, report: Report) -> None:
    """Whatever can be refused is refused before the work starts."""
    if plan.uses_datasets and (plan.default_mode or plan.reading):
        raise LanceError(
            "default mode and the sample for reading need held-out projects: use --cases projects"
        )
    if is_rewriter(plan.model) and (plan.default_mode or plan.memorisation):
        raise LanceError(
            f"{plan.model} is a rewriter; default mode and memorisation measure a placer and a writer"
        )
    if plan.memorisation and not memorisation.training_messages(plan.run).is_file():
        raise LanceError(f"{plan.run} has no training messages: run `lance train finetune --task message`")
    answer_files = logbench.answer_files(plan.logbench) if plan.logbench else []
    if plan.variants or plan.default_mode or plan.reading:
        _measure_repositories(plan, report)
    if answer_files:
        summary, trials = logbench.evaluate(answer_files, plan.model, plan.statements)
        report.add("logbench", summary)
        report.keep_trials("logbench", _rows(trials))
