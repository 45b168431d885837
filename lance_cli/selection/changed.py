"""Targets from git: the Java files that differ from an earlier state."""

from collections.abc import Iterable, Sequence

from lance_cli.errors import LanceError
from lance_cli.report.terminal import complain
from lance_cli.selection.named import real_path
from lance_cli.selection.target import History, Target, is_java, is_plain_file
from lance_cli.workspace.git import Difference, Repository
from lance_cli.workspace.snapshots import Snapshot, Stored, WorkTree


def in_work_tree(repository: Repository, since: str | None = None) -> list[Target]:
    tree = WorkTree(repository)
    parents = repository.parents_of_next_commit()
    bases = parents if since is None else [_fork_point(repository, since, parents)]
    added = [Difference(path, None, True, False) for path in tree.untracked]
    comparisons = [
        [*repository.differences("diff-index", base), *added] for base in bases or [repository.empty_tree()]
    ]
    return [target for target in _targets(tree, comparisons) if is_plain_file(target.file)]


def in_index(repository: Repository) -> list[Target]:
    bases = repository.parents_of_next_commit() or [repository.empty_tree()]
    comparisons = [repository.differences("diff-index", "--cached", base) for base in bases]
    return _targets(Stored(repository), comparisons)


def between(repository: Repository, start: str, end: str) -> list[Target]:
    tip = _commit(repository, end)
    comparison = repository.differences("diff-tree", _fork_point(repository, start, [tip]), tip)
    return _targets(Stored(repository, tip), [comparison])


def within(targets: list[Target], names: Sequence[str]) -> list[Target]:
    """Those that the named files and folders hold; all of them if none is named."""
    named = set(map(real_path, names))
    return [target for target in targets if not named or named & {target.file, *target.file.parents}]


def _commit(repository: Repository, ref: str) -> str:
    if commit := repository.commit(ref):
        return commit
    advice = "; this clone is shallow, so fetch it first" if repository.is_shallow() else ""
    raise LanceError(f"{ref}: no such branch, tag or commit{advice}")


def _fork_point(repository: Repository, ref: str, tips: list[str]) -> str:
    commit = _commit(repository, ref)
    if base := repository.merge_base(commit, tips):
        return base
    if not repository.is_shallow():
        raise LanceError(f"{ref}: has no history in common with this branch")
    complain(f"this shallow clone lacks the merge base, so lance compares with {ref} itself")
    return commit


def _targets(snapshot: Snapshot, comparisons: Sequence[Iterable[Difference]]) -> list[Target]:
    """A merge has several parents, and only what differs from all of them is the committer's work."""
    sides = [[change for change in comparison if is_java(change.path)] for comparison in comparisons]
    for change in sides[0]:
        if change.is_unmerged:
            complain(f"{snapshot.shown(change.path)}: left out, since it has an unresolved conflict")
    removed = tuple(
        change.old_blob
        for side in sides
        for change in side
        if change.old_blob and not change.exists and not change.is_unmerged
    )
    old_blobs = [{change.path: change.old_blob for change in side if change.exists} for side in sides]
    targets = []
    for path in sorted(set(old_blobs[0]).intersection(*old_blobs[1:])):
        versions = tuple(blob for side in old_blobs if (blob := side[path]))
        history = History(versions, removed if len(versions) < len(sides) else ())
        targets.append(Target(snapshot, path, history=history))
    return targets
