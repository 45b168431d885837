"""The files and git repositories that a run reads and writes."""
