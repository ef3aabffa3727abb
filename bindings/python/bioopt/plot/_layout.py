"""Reads, each at its place in the consensus."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from numpy.typing import NDArray

from bioopt._env import Episode
from bioopt._learn import Lesson
from bioopt._problems import Assembly
from bioopt.plot._style import INK, ORANGE, SKY, axes, count_along, episode_of, legend, room

MOST_NUMBERED_READS = 30
SMALLEST_LETTER = 5  # points
COMPLEMENTS = str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB")


def _draw_bars(ax: Axes, starts: NDArray[np.int64], ends: NDArray[np.int64], colour: str) -> None:
    corners = [
        [(start, row - 0.4), (end, row - 0.4), (end, row + 0.4), (start, row + 0.4)]
        for row, (start, end) in enumerate(zip(starts, ends, strict=True))
    ]
    # The outline keeps a read visible when it is smaller than a pixel.
    outline = 0.7 if len(corners) > 100 else 0
    ax.add_collection(PolyCollection(corners, color=colour, linewidths=outline))


def _spell(ax: Axes, reads: list[str], starts: NDArray[np.int64]) -> None:
    """Writes the bases, if there is room."""
    bases, rows = ax.get_xlim()[1], ax.get_ylim()[0] + 0.5
    font = min(10, room(ax, 0.9 * bases, 1.25 * rows))
    if font < SMALLEST_LETTER:
        return
    for row, (read, start) in enumerate(zip(reads, starts, strict=True)):
        for x, base in enumerate(read, start):
            ax.text(x + 0.5, row, base, size=font, color=INK, ha="center", va="center_baseline")


def _placed_reads(env: Assembly, actions: Iterable[int]) -> tuple[list[str], list[str]]:
    """The bases and the label of each step."""
    reads = env.reads
    steps = [divmod(action, env.action_count // len(reads)) for action in actions]
    bases = [reads[i][::-1].translate(COMPLEMENTS) if back else reads[i] for i, back in steps]
    return bases, [f"{read}'" if back else str(read) for read, back in steps]


def read_layout(source: Episode | Lesson, ax: Axes | None = None) -> Axes:
    """The reads placed so far, from the top down, with what each shares with the one before."""
    episode, env = episode_of(source, Assembly)
    order, all_reads = episode.actions, env.reads
    reads, labels = _placed_reads(env, order)
    overlaps = np.zeros(len(order), np.int64)
    overlaps[1:] = [env.overlap(*pair) for pair in pairwise(order)]
    lengths = np.array([len(read) for read in reads], np.int64)
    ends = np.cumsum(lengths - overlaps)
    starts = ends - lengths
    ax = axes(ax, 8, min(1.5 + 0.22 * len(all_reads), 6))
    _draw_bars(ax, starts, ends, SKY)
    _draw_bars(ax, starts, starts + overlaps, ORANGE)
    ax.set(xlim=(0, ends.max(initial=len(all_reads[0]))), ylim=(len(all_reads) - 0.5, -0.5))
    _spell(ax, reads, starts)
    count_along(ax.xaxis)
    if len(all_reads) <= MOST_NUMBERED_READS:
        ax.set_yticks(range(len(order)), labels, size="small")
        ax.set_ylabel("read")
    else:
        ax.set_ylabel("place in the order")
    ax.set_xlabel("position in the consensus")
    ax.set_title(f"Overlap {episode.objective:g}; {len(order)} of {len(all_reads)} reads")
    legend(ax, {Patch(color=ORANGE): "overlap", Patch(color=SKY): "new"})
    return ax
