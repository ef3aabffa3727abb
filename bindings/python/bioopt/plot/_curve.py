"""How learners improve."""

from collections.abc import Iterable, Mapping
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bioopt._learn import Lesson
from bioopt.errors import ArgumentError
from bioopt.plot._style import GREY, axes, colour, count_along, label, legend, marker

Lessons = Lesson | Iterable[Lesson] | Mapping[str, Lesson]

#: Where one lesson is this many times as long as another, the axis is logarithmic.
UNEQUAL_LENGTHS = 20


def _named(lessons: Lessons) -> list[tuple[str, Lesson]]:
    if isinstance(lessons, Mapping):
        return [(str(name), lesson) for name, lesson in lessons.items()]
    listed = [lessons] if isinstance(lessons, Lesson) else list(lessons)
    names = [lesson.details["learner"] for lesson in listed]
    if len(set(names)) < len(names):
        names = [f"{number}: {name}" for number, name in enumerate(names, 1)]
    return list(zip(names, listed, strict=True))


def learning_curve(
    lessons: Lessons,
    ax: Axes | None = None,
    *,
    x: Literal["episodes", "steps"] = "episodes",
    y: Literal["best", "mean_return"] = "best",
) -> Axes:
    """The best objective so far, or the mean return, of each lesson. A mapping names them."""
    if x not in ("episodes", "steps") or y not in ("best", "mean_return"):
        raise ArgumentError("x must be episodes or steps, and y must be best or mean_return")
    named = _named(lessons)
    if not named:
        raise ArgumentError("there is no lesson to draw")
    ax = axes(ax, 7.5, 4)
    key: dict[Artist, str] = {}
    for i, (name, lesson) in enumerate(named):
        (line,) = ax.plot(getattr(lesson.curve, x), getattr(lesson.curve, y), color=colour(i))
        line.set(
            marker=marker(i), markevery=[-1], drawstyle="steps-post" if y == "best" else "default"
        )
        key[line] = label(name, 24)
    envs = [lesson.best.env for _, lesson in named]
    env = envs[0]
    if y == "best" and env.best_known is not None and len({e.best_known for e in envs}) == 1:
        goal = ax.axhline(env.best_known, color=GREY, linestyle="--", linewidth=1, zorder=1)
        key[goal] = "optimum" if env.proven else "best known"
    lengths = [getattr(lesson, x) for _, lesson in named]
    if max(lengths) > UNEQUAL_LENGTHS * min(lengths):
        ax.set_xscale("log")
    else:
        count_along(ax.xaxis)
    ax.set(xlabel=x, ylabel="mean return")
    if y == "best":
        ax.locator_params("y", integer=True)
        ax.set_ylabel(f"best {label(env.objective_name)} so far")
    legend(ax, key)
    return ax
