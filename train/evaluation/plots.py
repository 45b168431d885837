"""The report's plots, as SVG."""

import io
import json
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lance_train.evaluation import published
from lance_train.evaluation.sections import Figures, variant_name

_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # a folder's name may hold dollar signs
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_QUOTED = "0.65"  # grey


def _svg(draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context(_STYLE):
        figure, text = Figure(figsize=(4.8, 3.2)), io.StringIO()
        figure.subplots_adjust(left=0.13, bottom=0.15, right=0.97, top=0.9)
        draw(figure.subplots())
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]


def _distances(key: str, unit: str, report: Figures, axes: Axes) -> None:
    series = [
        (variant_name(variant, report), figures[key], figures["statements"], f"C{number}")
        for number, (variant, figures) in enumerate(report["paper"].items())
    ]
    series.append(("paper", published.FIGURES[key], published.STATEMENTS, _QUOTED))
    width = 0.8 / len(series)
    for number, (name, counts, total, colour) in enumerate(series):
        places = [bar - 0.4 + (number + 0.5) * width for bar in range(len(counts))]
        bars = axes.bar(places, [100 * count / total for count in counts.values()], width, color=colour)
        bars.set_label(name)
        axes.bar_label(bars, fmt="%.0f", fontsize=7)
    axes.set_xticks(range(len(series[0][1])), list(series[0][1]), fontsize=8)
    axes.set(xlabel=f"{unit} from the author's statement", ylabel="% of statements", ylim=(0, 105))
    axes.legend()


def _curve(report: Figures, axes: Axes) -> None:
    def draw(listed: Collection[Figures], style: str, **options: Any) -> None:
        """A point without suggestions has no precision, and is left out."""
        recall, precision = ([rates[name]["percent"] for rates in listed] for name in ("recall", "precision"))
        axes.plot(recall, precision, style, **options)

    figures = report["default_mode"]
    draw(figures["curve"].values(), ".-", label="by threshold")
    draw([figures["overall"]], "o", label="the model's threshold")
    draw([figures["rule"]], "s", color=_QUOTED, label="every swallowed exception")
    for name, rates in list(figures["curve"].items())[::4]:
        if None not in (point := (rates["recall"]["percent"], rates["precision"]["percent"])):
            axes.annotate(name, point, (3, 4), textcoords="offset points", fontsize=7)
    axes.set(xlabel="recall, %", ylabel="precision, %", xlim=(0, 100), ylim=(0, 105))
    axes.legend(loc="lower left")


def _calibration(report: Figures, axes: Axes) -> None:
    axes.fill_between([0, 100], [-10, 90], [10, 110], color="0.92", label="within 10 points")
    for fifth in report["default_mode"]["calibration"]:
        axes.vlines(fifth["stated"], fifth["observed"]["low"], fifth["observed"]["high"])
        axes.plot(fifth["stated"], fifth["observed"]["percent"], "C0o")
    axes.set(xlabel="stated confidence, %", ylabel="observed precision, %", xlim=(0, 102), ylim=(0, 105))
    axes.legend(loc="upper left")


_PLOTS: dict[str, Callable[[Figures, Axes], None]] = {
    "figure_2": partial(_distances, "figure_2", "levels"),
    "figure_3": partial(_distances, "figure_3", "tokens"),
    "curve": _curve,
    "calibration": _calibration,
}


def plot(name: str, report: Figures) -> str:
    return _svg(partial(_PLOTS[name], report))


def _losses(log: Path) -> dict[str, dict[int, float]]:
    """By step, so that a resumed run's entries replace those after its checkpoint."""
    curves: dict[str, dict[int, float]] = {}
    for line in log.read_bytes().splitlines():
        with suppress(ValueError):  # a killed run can leave half a line
            entry = json.loads(line)
            for name in (name for name in entry if name.endswith("loss")):
                curves.setdefault(name, {})[entry["step"]] = entry[name]
    return curves


def _loss_curve(title: str, curves: dict[str, dict[int, float]], axes: Axes) -> None:
    for name, losses in curves.items():
        marker = "." if len(losses) < 40 else ""
        axes.plot(*zip(*sorted(losses.items()), strict=True), marker=marker, label=name.replace("_", " "))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set(title=title, xlabel="step", ylabel="loss")
    axes.legend()


def loss_curves(run: Path) -> list[str]:
    logs = sorted(log for depth in (1, 2, 3) for log in run.glob("*/" * depth + "log.jsonl"))
    titled = {log.parent.relative_to(run).as_posix(): _losses(log) for log in logs}
    return [_svg(partial(_loss_curve, title, curves)) for title, curves in titled.items() if curves]
