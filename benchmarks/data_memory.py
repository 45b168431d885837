"""Peak memory while the paper's datasets are built, for a tenth of the training projects and for all."""

import argparse
import tempfile
import time
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import psutil

from lance_train.corpus import MANIFEST, Repository
from lance_train.listing import Shard, listed_in
from lance_train.paper import datasets
from lance_train.paper.gathering import gather
from lance_train.paper.mining import Sample
from lance_train.paper.splitting import SplitBy


def measure(repositories: list[Repository], clones: Path, files: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder)
        arguments = repositories, run, clones, Sample(files or None), SplitBy.method, Shard()
        job = get_context("spawn").Process(target=gather, args=arguments)
        job.start()
        process, main, worker = psutil.Process(job.pid), 0, 0
        while job.is_alive():
            with suppress(psutil.NoSuchProcess):
                main = max(main, process.memory_info().rss)
                workers = (one for one in process.children(recursive=True) if one.name() != "git")
                worker = max([worker, *(one.memory_info().rss for one in workers)])
            time.sleep(0.1)
        methods = sum(datasets.summary(run)["methods"].values())
    return (
        f"{len(repositories)} repositories, {methods:,} methods: "
        f"main process {main >> 20} MiB, largest worker {worker >> 20} MiB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True)
    parser.add_argument("--files", type=int, default=100, help="from each repository; 0 for all")
    options = parser.parse_args()
    training = [one for one in listed_in([str(MANIFEST)]) if one.split == "train"]
    for repositories in (training[::10], training):
        print(measure(repositories, options.clones, options.files), flush=True)


if __name__ == "__main__":
    main()
