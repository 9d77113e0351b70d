"""How the ranker does on a corpus that it was not trained on: leave one corpus out.

python -m benchmarks.carry_over CORPORA
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import command_line, corpus_files, print_table, with_mean
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.records.evaluation import Plan, Protocol
from kg_hashtag.training.archives import trainable_posts
from kg_hashtag.training.learning import train
from kg_hashtag.training.mixture import mixture_for


def main() -> None:
    files = corpus_files(command_line(__doc__).parse_args().corpora)
    mixture = mixture_for("normal", [])
    examples = {name: [*mixture.of_corpus(trainable_posts(file))] for name, file in files.items()}
    figures: dict[Protocol, list[tuple[float, float]]] = {Protocol.LIVE: [], Protocol.BLOCKS: []}
    for name, file in files.items():
        with TemporaryDirectory() as scratch, Testbed.open(file) as testbed:
            model = Path(scratch, "model.npz")
            others = (part for other in files if other != name for part in examples[other])
            train(others, mixture.replay.encoder, "normal").save(model)
            for protocol, row in figures.items():
                [result] = testbed.evaluate(
                    [System(settings={"model": str(model)})], Plan(protocol)
                )
                row.append((result.p_at_1, result.r_at_5))
    print_table(
        "P@1/R@5 of a ranker trained on the other corpora",
        ["Protocol", *files, "Mean"],
        ([protocol.value, *with_mean(row)] for protocol, row in figures.items()),
    )


if __name__ == "__main__":
    main()
