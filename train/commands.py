"""`lance train`: each stage works in the folder `--run`, and resumes when it is run again."""

import typer

from lance_train import placer_commands, training_commands
from lance_train.evaluation.command import evaluate
from lance_train.paper import data_commands

app = typer.Typer(help="Build the data, and train, export and score the models.", no_args_is_help=True)


app.command()(data_commands.data)
app.command()(data_commands.merge)
app.command()(data_commands.tokenizer)
app.command()(training_commands.pretrain)
app.command()(training_commands.sweep)
app.command()(training_commands.finetune)
app.command()(placer_commands.placer)
app.command()(placer_commands.adapt)
app.command()(training_commands.export)
app.command("eval")(evaluate)
