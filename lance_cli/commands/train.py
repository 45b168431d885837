"""`lance train`, whose code and libraries are loaded only when it is asked for."""

from importlib import import_module

import click

from lance_cli.errors import LanceError


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def train(arguments: tuple[str, ...]) -> None:
    """Train, export and evaluate models."""
    try:
        import_module("lance_train.commands").app(list(arguments), prog_name="lance train")
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("lance_"):
            raise
        advice = "install it from lance's source folder with: pip install '.[train]'"
        raise LanceError(f"training needs the `train` extra ({error}); {advice}") from error
