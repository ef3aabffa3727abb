"""GECKO's search, generation by generation."""

from collections import Counter
from itertools import chain

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bioopt.plot._result import Result, Source, result_of
from bioopt.plot._style import BLUE, GREY, ORANGE, RED, axes, count_along, label, legend

#: A longer history is averaged over stretches of generations.
MOST_STRETCHES = 250
#: Rows of the winners' picture: for the signature, and for other features.
MOST_MEMBERS, MOST_OTHERS = 50, 15


def _draw_inner_accuracy(ax: Axes, accuracy: NDArray[np.float64]) -> dict[Artist, str]:
    generations = np.arange(1, len(accuracy) + 1)
    dot = "o" if len(accuracy) <= 30 else ""
    (line,) = ax.plot(generations, accuracy, color=BLUE, marker=dot, markersize=4, linewidth=2)
    key: dict[Artist, str] = {line: "inner accuracy\n(flatters: do not quote)"}
    if len(accuracy) > MOST_STRETCHES:
        window = len(accuracy) // 50
        line.set(alpha=0.25, linewidth=0.6, rasterized=True)
        means = sliding_window_view(accuracy, window).mean(axis=1)
        (trend,) = ax.plot(generations[window // 2 :][: len(means)], means, color=BLUE)
        key[trend] = f"its mean over {window}"
    return key


def accuracy_by_generation(source: Source, ax: Axes | None = None) -> Axes:
    """Each winner's accuracy on the samples that guided the search, and the held-out figure."""
    result = result_of(source)
    ax = axes(ax, 8, 3.6)
    key = _draw_inner_accuracy(ax, result.inner_accuracy)
    if test := result.estimate:
        accuracy, (low, high) = test["balanced_accuracy"], test["interval"]
        key[ax.axhline(accuracy, color=RED, linestyle="--")] = f"held-out accuracy, {accuracy:.1%}"
        key[ax.axhspan(low, high, color=ORANGE, alpha=0.18, linewidth=0)] = "its 95% interval"
    else:
        key[Patch(visible=False)] = "no held-out estimate"
    key[ax.axhline(result.chance, color=GREY, linestyle=":")] = "chance"
    ax.set(xlabel="generation", ylabel="accuracy", ylim=(0, 1.03))
    ax.set_xlim(0.5, len(result.winners) + 0.5)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    count_along(ax.xaxis)
    legend(ax, key)
    return ax


def _shares(result: Result, features: list[str]) -> NDArray[np.float64]:
    """For each feature and stretch of generations, the share of the winners that hold it."""
    winners = [set(winner) for winner in result.winners]
    held = np.array([[feature in winner for winner in winners] for feature in features])
    stretches = min(len(winners), MOST_STRETCHES)
    edges = np.linspace(0, len(winners), stretches + 1).round().astype(int)
    return np.asarray(np.add.reduceat(held, edges[:-1], axis=1, dtype=float) / np.diff(edges))


def winners(source: Source, ax: Axes | None = None) -> Axes:
    """When each feature was in the winner: the signature's, then the commonest others."""
    result = result_of(source)
    wins, signature = Counter(chain.from_iterable(result.winners)), set(result.signature)
    members = result.signature[:MOST_MEMBERS]
    others = [name for name, _ in wins.most_common() if name not in signature][:MOST_OTHERS]
    features = members + others
    shares = _shares(result, features)
    image = np.empty((*shares.shape, 4))
    image[: len(members), :, :3], image[len(members) :, :, :3] = to_rgb(BLUE), to_rgb(GREY)
    image[..., 3] = np.where(shares > 0, 0.2 + 0.8 * shares, 0)
    ax = axes(ax, 8, 1.1 + 0.19 * len(features))
    extent = (0.5, len(result.winners) + 0.5, len(features) - 0.5, -0.5)
    ax.imshow(image, aspect="auto", interpolation="nearest", extent=extent)
    ax.hlines(np.arange(len(features) + 1) - 0.5, *extent[:2], color="white", linewidth=3)
    ax.set_yticks(range(len(features)), map(label, features), size=8, family="monospace")
    ax.set_xlabel("generation")
    count_along(ax.xaxis)
    if others:
        legend(ax, {Patch(color=BLUE): "signature", Patch(color=GREY): "others"})
    return ax
