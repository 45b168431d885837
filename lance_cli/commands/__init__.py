"""The subcommands, and the steps of a run that they share."""
