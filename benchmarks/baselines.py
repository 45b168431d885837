"""What speed.py compares lance with, each as a process of its own.

python benchmarks/baselines.py parse FILE      FILE lists the paths to parse, as JSON
python benchmarks/baselines.py paper FILE N    FILE lists the texts of methods, as JSON; N are rewritten
"""

import json
import random
import sys
import time
from pathlib import Path

lazy import tree_sitter_java
lazy from transformers import AutoTokenizer, T5ForConditionalGeneration
lazy from tree_sitter import Language, Parser

PAPER_MODEL = "google-t5/t5-small"
MOST_TOKENS = 512


def parse(paths: list[str]) -> None:
    parser = Parser(Language(tree_sitter_java.language()))
    for path in paths:
        parser.parse(Path(path).read_bytes())


def paper(methods: list[str], sampled: int) -> None:
    """Prints the mean tokens of a method, and the seconds that a token takes once the model is loaded."""

    tokenizer = AutoTokenizer.from_pretrained(PAPER_MODEL)
    model = T5ForConditionalGeneration.from_pretrained(PAPER_MODEL)
    inputs = [
        tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_tensors="pt") for text in methods
    ]
    model.generate(**inputs[0], max_new_tokens=4)
    tokens, started = 0, time.perf_counter()
    for one in random.Random(0).sample(inputs, sampled):
        tokens += (length := one.input_ids.shape[1])
        model.generate(**one, min_new_tokens=length, max_new_tokens=length, do_sample=False, num_beams=1)
    seconds = time.perf_counter() - started
    print(sum(one.input_ids.shape[1] for one in inputs) / len(inputs), seconds / tokens)


if __name__ == "__main__":
    listed = json.loads(Path(sys.argv[2]).read_bytes())
    if sys.argv[1] == "parse":
        parse(listed)
    else:
        paper(listed, int(sys.argv[3]))
