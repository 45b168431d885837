"""`lance train`: each stage works in the folder `--run`, and resumes when it is run again."""

import typer

from lance_train import training_commands
from lance_train.evaluation.command import evaluate
from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run, print_table
from lance_train.paper import data_commands
from lance_train.presets import PRESETS

app = typer.Typer(help="Build the data, and train, export and score the models.", no_args_is_help=True)


app.command()(data_commands.data)
app.command()(data_commands.merge)
app.command()(data_commands.tokenizer)
app.command()(training_commands.pretrain)
app.command()(training_commands.sweep)
app.command()(training_commands.finetune)


@app.command()
def placer(run: Run = DEFAULT_RUN, preset: Preset = DEFAULT_PRESET) -> None:
    """Train the model that decides whether, where and at what level to log."""
    from lance_train.placer_training import train_placer

    chosen = PRESETS[preset]
    print_table("split", {"valid": train_placer(run, chosen.placer_files, chosen.placer_epochs)})


app.command()(training_commands.export)
app.command("eval")(evaluate)
