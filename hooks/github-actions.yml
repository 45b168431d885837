# Annotates the methods that a pull request changes. Copy it to .github/workflows/lance.yml, and set the
# repository variable LANCE_SOURCE to where pip finds lance: git+<URL of its repository>@<tag>.
name: lance
on: pull_request
permissions:
  contents: read
jobs:
  suggest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # for the merge base
      - uses: actions/setup-python@v5
        with:
          python-version: "3.15"
      - run: pip install "$LANCE_SOURCE"
        env:
          LANCE_SOURCE: ${{ vars.LANCE_SOURCE }}
      # Add --check to fail the job when something is suggested.
      - run: lance suggest --since "origin/$GITHUB_BASE_REF" --format github
