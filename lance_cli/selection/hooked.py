"""Targets for a hook run, where the hook manager has a say."""

import os
from collections.abc import Sequence

from lance_cli.selection import changed
from lance_cli.selection.named import real_path
from lance_cli.selection.target import Target, is_java, is_plain_file
from lance_cli.workspace.git import Repository
from lance_cli.workspace.snapshots import WorkTree


def hook_targets(repository: Repository, files: Sequence[str]) -> list[Target]:
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return changed.within(changed.between(repository, start, end), files)
    if files and os.environ.get("PRE_COMMIT") and _reaches_beyond_index(repository, files):
        tree = WorkTree(repository)
        everything = [Target(tree, path) for path in sorted(filter(is_java, tree.paths))]
        return [target for target in changed.within(everything, files) if is_plain_file(target.file)]
    return changed.within(changed.in_index(repository), files)


def _reaches_beyond_index(repository: Repository, files: Sequence[str]) -> bool:
    """The only sign that pre-commit gives of `--all-files` and `--files`: a file with nothing staged."""
    bases = repository.parents_of_next_commit() or [repository.empty_tree()]
    if len(bases) > 1:
        return False  # In a merge, it also passes the files that only the other side lacks.
    staged = repository.differences("diff-index", "--cached", bases[0])
    return not {real_path(str(repository.root / change.path)) for change in staged} >= set(
        map(real_path, files)
    )
