"""How much the choice of protocol decides, which neither paper asks."""

from dataclasses import replace

from kg_hashtag.evaluation.testbed import System
from kg_hashtag.records.evaluation import Plan, Protocol
from kg_hashtag.research.experiments.study import Chapter, Study, Trial

# A window would end at the newest post, far from a query that is drawn from anywhere in time.
SYSTEMS = (System(), System("paths", {"window": "all"}), System("semantic"), System("popular"))


def chapter(plan: Plan) -> Chapter:
    left_out = replace(plan, protocol=Protocol.LEAVE_ONE_OUT)
    plans = {
        "blocks": replace(plan, protocol=Protocol.BLOCKS),
        "random": replace(plan, protocol=Protocol.RANDOM),
        "leave-one-out": left_out,
        "with duplicates": replace(left_out, keep_duplicates=True),
    }
    study = Study(
        "Protocols",
        "Blocks learns from the past only. The papers' protocols also learn from the future, and"
        " leave-one-out can find a query's duplicates, if they are kept.",
        {
            f"{system.method}: {name}": Trial(system, plans[name])
            for system in SYSTEMS
            for name in plans
        },
        {},
        "sweep",
    )
    return Chapter(
        "Past and future",
        "Each method with this product's own defaults, paths on all posts.",
        [study],
    )
