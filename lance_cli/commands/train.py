"""`lance train`, whose code and libraries are loaded only when it is asked for."""

from importlib import import_module

import typer

from lance_cli.errors import LanceError

PASS_ARGUMENTS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def train(context: typer.Context) -> None:
    """Train, export and evaluate models."""
    try:
        import_module("lance_train.commands").app(context.args, prog_name="lance train")
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("lance_"):
            raise
        advice = "install it from lance's source folder with: pip install '.[train]'"
        raise LanceError(f"training needs the `train` extra ({error}); {advice}") from error
