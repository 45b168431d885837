"""Examples for the placer's judge of exemplars: which of the nearest messages was the author's own."""

import random
from pathlib import Path

import numpy as np

from lance_cli.java.outline import outline
from lance_cli.java.slots import slot_before
from lance_cli.propose import copying, features
from lance_cli.propose.habits import Habits
from lance_cli.propose.situation import situation
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.storage import save_arrays

_LOGS_PER_METHOD = 4


def mine_copies(repository: Repository, run: Path, files: int) -> Path:
    target = run / "copies" / f"{repository.key}.npz"
    if target.exists():
        return target
    project = corpus.open_project(repository)
    habits = Habits(project)
    signs, is_right = [np.zeros((0, copying.SIGNS), np.float32)], []
    for path in random.Random(repository.name).sample(list(habits.digests), min(files, len(habits.digests))):
        for method in outline(project.unit(path)):
            for block, gap, call in method.logs[:_LOGS_PER_METHOD]:
                if slot := slot_before(call.node, block):
                    around, said = situation(block, gap), call.statement
                    sites = [
                        site
                        for site in habits.digests[path].sites
                        if site.line != call.node.start_point.row + 1
                    ]
                    exemplars = habits.index.nearest(around, path, sites, features.NEIGHBOURS)
                    others = [log for log in method.logs if log[2] is not call]
                    signs.append(copying.signs_of(exemplars, slot, around, others))
                    is_right += [exemplar.statement.message == said.message for exemplar in exemplars]
    save_arrays(target, {"signs": np.concatenate(signs), "is_right": np.array(is_right, np.float32)})
    return target
