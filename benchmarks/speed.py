"""CAESAR beside DistilBERT, in one run, on the same questions and threads.

    pip install -e ".[benchmark]"
    python benchmarks/speed.py dev-v1.1.json
    python benchmarks/speed.py dev-v1.1.json --reader distilbert  # the same model, as hf:NAME

Each system is measured in a fresh process, from text in to answer out, in float32. They take
turns at the single questions, so that both meet the same load on the machine. CUDA is measured too
where there is one. `--questions` go singly, and as many again in batches. The first run
downloads DistilBERT from Hugging Face.
"""

import multiprocessing
import os
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import psutil
import typer

DISTILBERT = "distilbert/distilbert-base-cased-distilled-squad"
LONGEST_ANSWER = 30  # word pieces
BATCH = 16
TURN = 20  # questions
WARM_UP = ("The mill was built by Oda Venn in 1874.", "Who built the mill?")

Pair = tuple[str, str]
Answerer = Callable[[Sequence[Pair]], list[str]]
System = Callable[[str], tuple[Answerer, list[Path]]]


def caesar(name: str, device: str) -> tuple[Answerer, list[Path]]:
    from caesar import Reader
    from caesar.reader import checkpoint
    from caesar.words import rarity, vectors

    if name == "distilbert":
        folder = distilbert_folder(local_files_only=True)
        reader, stored = Reader.load(f"hf:{folder}", device), list(Path(folder).iterdir())
    else:
        reader = Reader.load(name or checkpoint.DEFAULT, device)
        stored = [checkpoint.locate(name or checkpoint.DEFAULT), vectors.SHIPPED, rarity.SHIPPED]
    return lambda pairs: [reading.answer.text for reading in reader.read_many(pairs)], stored


def distilbert(device: str) -> tuple[Answerer, list[Path]]:
    import torch
    import transformers

    folder = distilbert_folder(local_files_only=True)
    tokeniser = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForQuestionAnswering.from_pretrained(folder).to(device)

    @torch.inference_mode()
    def answer_batch(pairs: Sequence[Pair]) -> list[str]:
        passages, questions = map(list, zip(*pairs, strict=True))
        tokens = tokeniser(
            questions, passages, padding=True, truncation="only_second", return_tensors="pt"
        )
        output = network(tokens["input_ids"].to(device), tokens["attention_mask"].to(device))
        answers = []
        for row, passage in enumerate(passages):
            inside = torch.tensor([part == 1 for part in tokens.sequence_ids(row)], device=device)
            starts, ends = (
                (logits[row].softmax(0) * inside)
                for logits in (output.start_logits, output.end_logits)
            )
            spans = starts.outer(ends).triu().tril(LONGEST_ANSWER - 1)
            first, last = (
                tokens.token_to_chars(row, token)
                for token in divmod(int(spans.argmax()), len(spans))
            )
            answers.append(passage[first.start : last.end])
        return answers

    def answer(pairs: Sequence[Pair]) -> list[str]:
        """In batches of like length, as CAESAR's are."""
        order = sorted(pairs, key=lambda pair: len(pair[0]))
        batches = (order[start : start + BATCH] for start in range(0, len(order), BATCH))
        found = dict(zip(order, (a for b in batches for a in answer_batch(b)), strict=True))
        return [found[pair] for pair in pairs]

    return answer, list(Path(folder).iterdir())


def distilbert_folder(local_files_only: bool) -> str:
    from huggingface_hub import snapshot_download

    wanted = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.txt"]
    return snapshot_download(DISTILBERT, allow_patterns=wanted, local_files_only=local_files_only)


_loaded: list[Answerer] = []  # in a system's own process


def start(system: System, device: str, threads: int, pair: Pair) -> dict[str, float]:
    began = time.perf_counter()
    import torch

    torch.set_num_threads(threads)
    answer, stored = system(device)
    answer([pair])
    _loaded.append(answer)
    return {
        "Cold start, s": time.perf_counter() - began,
        "Size on disk, MB": sum(path.stat().st_size for path in stored) / 1e6,
    }


def timed(calls: Sequence[Sequence[Pair]]) -> list[tuple[list[str], float]]:
    """The answers and the seconds of each call."""
    results = []
    for pairs in calls:
        began = time.perf_counter()
        results.append((_loaded[0](pairs), time.perf_counter() - began))
    return results


def gpu_megabytes() -> float:
    import torch

    return torch.cuda.max_memory_allocated() / 1e6


class Worker(ProcessPoolExecutor):
    """A system's own process, whose memory is sampled from here."""

    def __init__(self) -> None:
        super().__init__(1, multiprocessing.get_context("spawn"))
        self.process, self.peak = psutil.Process(self.submit(os.getpid).result()), 0

    def run(self, function: Callable[..., Any], *arguments: object) -> Any:
        job = self.submit(function, *arguments)
        while wait([job], timeout=0.05).not_done:
            self.peak = max(self.peak, self.process.memory_info().rss)
        return job.result()


def measure(
    reader: str, singles: Sequence[Pair], batched: Sequence[Pair], device: str, threads: int
) -> Iterator[tuple[list[str], dict[str, float]]]:
    """`singles` has two questions for each passage, a first and then a further one."""
    calls = [[pair] for pair in singles]
    turns = [calls[i : i + TURN] for i in range(0, len(calls), TURN)]
    with Worker() as ours, Worker() as theirs:
        systems: dict[Worker, System] = {ours: partial(caesar, reader), theirs: distilbert}
        started = {w: w.run(start, s, device, threads, WARM_UP) for w, s in systems.items()}
        results: dict[Worker, list[tuple[list[str], float]]] = {ours: [], theirs: []}
        for turn, worker in product([*turns, [batched]], systems):
            results[worker] += worker.run(timed, turn)
        for worker, made in results.items():
            *each, together = (seconds for _, seconds in made)
            figures = {
                "One question, median ms": 1000 * statistics.median(each[::2]),
                "A further question, median ms": 1000 * statistics.median(each[1::2]),
                "Questions a second, in batches": len(batched) / together,
                **started[worker],
                "Peak memory, MB": worker.peak / 1e6,
            }
            if device == "cuda":
                figures["Peak GPU memory, MB"] = worker.run(gpu_megabytes)
            yield [answer for answers, _ in made for answer in answers], figures


def main(data: Path, reader: str = "", questions: int = 300, threads: int = 1) -> None:
    import torch

    from caesar.data import metrics
    from caesar.data.loading import load

    by_passage = defaultdict(list)
    for record in load(data).records:
        if record.golds:
            by_passage[record.passage].append(record)
    groups = random.Random(0).sample(list(by_passage.values()), len(by_passage))
    # No passage is met twice. A batch holds all the questions of its passages, as the file does.
    alone = [record for group in groups[::2] if group[1:] for record in group[:2]][:questions]
    together = [record for group in groups[1::2] for record in group][:questions]
    records = alone + together
    singles, batched = ([(r.passage, r.question) for r in some] for some in (alone, together))
    distilbert_folder(local_files_only=False)
    for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
        columns = []
        for answers, figures in measure(reader, singles, batched, device, threads):
            f1 = statistics.mean(map(metrics.f1, answers, (r.gold_texts for r in records)))
            columns.append({"F1": 100 * f1, **figures})
        print(f"\n{len(records):,} questions on {device}, threads: {threads}\n")
        print("| | CAESAR | DistilBERT | DistilBERT ÷ CAESAR |\n|---|--:|--:|--:|")
        for name, ours in columns[0].items():
            theirs = columns[1][name]
            print(f"| {name} | {ours:,.1f} | {theirs:,.1f} | {theirs / ours:.3g} |")


if __name__ == "__main__":
    typer.run(main)
