# pre-commit hides a passing hook's output unless it is verbose, and splits file lists unless it is serial.
- id: lance
  name: lance
  description: Suggests the log statements that changed Java methods lack, and lets the commit through.
  entry: lance hook run
  language: python
  types: [java]
  verbose: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: lance-write
  name: lance (write)
  description: Adds the log statements that changed Java methods lack, and stops the commit for review.
  entry: lance hook run --write
  language: python
  types: [java]
  verbose: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
