"""The best overlap of a set of reads, by an integer programme that shares nothing with bioopt."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def overlaps(reads: list[str]) -> list[tuple[int, int, int]]:
    """Each pair of different reads that overlaps, and by how much."""
    starting: dict[str, list[int]] = {}
    for index, read in enumerate(reads):
        for size in range(1, len(read) + 1):
            starting.setdefault(read[:size], []).append(index)
    longest = {
        (index, following): size
        for index, read in enumerate(reads)
        for size in range(1, len(read) + 1)
        for following in starting.get(read[-size:], [])
    }
    return [(a, b, size) for (a, b), size in longest.items() if a != b]


def best_overlap(reads: list[str]) -> int:
    """The best set of chains of overlapping reads, found by forbidding cycles as they appear.

    A copy of a read adds its length beside its twin, and can add no more anywhere.
    """
    distinct = sorted(set(reads))
    count = len(distinct)
    tails, heads, gains = np.array(overlaps(distinct)).T
    links = np.arange(len(gains))
    rules = [
        LinearConstraint(coo_array((np.ones(len(links)), (ends, links))), ub=1)
        for ends in (tails, heads)
    ]
    whole = False  # The linear programme is quicker, and is often enough.
    while True:
        exactly = {"mip_rel_gap": 0, "presolve": False}
        answer = milp(
            -gains, constraints=rules, integrality=whole, bounds=Bounds(0, 1), options=exactly
        )
        used = answer.x > 1e-5
        graph = coo_array((answer.x[used], (tails[used], heads[used])), shape=(count, count))
        _, part_of = connected_components(graph, connection="strong")
        known = len(rules)
        for part, size in enumerate(np.bincount(part_of)):
            within = (part_of[tails] == part) & (part_of[heads] == part)
            if answer.x[within].sum() > size - 1 + 1e-3:
                rules.append(LinearConstraint(coo_array(within[None, :] * 1.0), ub=size - 1))
        if known == len(rules):
            if np.allclose(answer.x, used, atol=1e-4):
                return int(gains[used].sum()) + sum(map(len, reads)) - sum(map(len, distinct))
            whole = True
