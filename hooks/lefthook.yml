# Add --check to stop commits that lack a log, or --write to add the statements and stop for review.
pre-commit:
  commands:
    lance:
      glob: "*.java"
      run: lance hook run {staged_files}
