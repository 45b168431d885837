"""`report.html`: one page that needs no other file."""

from functools import partial
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from lance_train.evaluation import plots
from lance_train.evaluation.sections import Figures, sections


def page(report: Figures, run: Path) -> str:
    template = Path(__file__).with_name("page.html").read_text("utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(template).render(
        about=report["about"],
        sections=sections(report),
        plot=partial(plots.plot, report=report),
        loss_curves=plots.loss_curves(run),
    )
