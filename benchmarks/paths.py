"""R@5 of `paths`, its settings and its baselines, under the blocks protocol.

    python -m benchmarks.paths CORPUS_FOLDER [--table defaults|settings|pruning|baselines]

Settings and pruning are compared on a sample of the validation stretch, since they choose the
defaults. The other tables are of the test tail.
"""

from statistics import mean

from benchmarks.harness import command_line, corpus_files, print_table
from kg_hashtag.evaluation.testbed import System, Testbed
from kg_hashtag.records.evaluation import Plan, Protocol

TEST = Plan(Protocol.BLOCKS)
VALIDATION = Plan(Protocol.BLOCKS, validation=True, queries=1000)
SETTINGS = [
    {},
    {"hops": 1},
    {"hops": 3},
    {"beta": 0.8},
    {"smoothing": 0},
    {"pivot_count": "all"},
    {"pivots": "entropy"},
    {"skip_floods": False},
]
PRUNING = [{}, {"max_terms": "all", "max_tags": "all"}, {"window": "all"}]
BASELINES = ["vote", "sum", "promo-vote", "promo-sum", "bayes", "rules", "rules-graph"]
TABLES = {
    "defaults": (TEST, [System("paths"), System("paths", {"preset": "paper"})]),
    "baselines": (TEST, [System(method) for method in BASELINES]),
    "settings": (VALIDATION, [System("paths", settings) for settings in SETTINGS]),
    "pruning": (VALIDATION, [System("paths", settings) for settings in PRUNING]),
}


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--table", choices=TABLES, action="append")
    arguments = parser.parse_args()
    files = corpus_files(arguments.corpora)
    recalls: dict[str, list[list[float]]] = {name: [] for name in arguments.table or ["defaults"]}
    for file in files.values():
        with Testbed.open(file) as testbed:
            for name, columns in recalls.items():
                plan, systems = TABLES[name]
                columns.append([result.r_at_5 for result in testbed.evaluate(systems, plan)])
    for name, columns in recalls.items():
        rows = [
            [f"`{system}`", *(f"{recall:.3f}" for recall in (*row, mean(row)))]
            for system, *row in zip(TABLES[name][1], *columns, strict=True)
        ]
        print_table(f"R@5, {name}", ["Method", *files, "Mean"], rows)


if __name__ == "__main__":
    main()
