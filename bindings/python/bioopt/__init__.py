"""K-mer signatures that classify samples, and environments and learners for biology.

The modules `gym`, `sklearn` and `plot` need the extras of the same names, and are imported apart.
"""

from bioopt._align import Accuracy, Alignment, AlignRun, align, refine
from bioopt._assemble import Agreement, Contig, Contigs, assemble
from bioopt._clone import Clone
from bioopt._custom import from_gymnasium
from bioopt._env import Batch, Env, Episode, ObservationSpec
from bioopt._evidence import (
    Baseline,
    Confounder,
    Permutations,
    SampleReads,
    SizeTrial,
    Stability,
    Voting,
)
from bioopt._fold import Folding, Foldings, FoldManyRun, FoldRun, fold, fold_many
from bioopt._gecko import GeckoRun, Selection, Signatures, gecko
from bioopt._imitate import ImitateRun, Imitation, imitate
from bioopt._learn import Curve, LearnRun, Lesson, Policy, learn
from bioopt._matrix import Matrix, count, join
from bioopt._model import Model, Prediction
from bioopt._native import LIBRARY_PATH, version
from bioopt._order import Ordering, OrderRun, order
from bioopt._play import (
    CompareRun,
    Comparison,
    Hint,
    PlayRun,
    Puzzles,
    carve,
    compare,
    hint,
    patch,
    play,
)
from bioopt._problems import HP, Assembly, Puzzle
from bioopt._sheet import Sheet
from bioopt.errors import Error

__version__ = version()

__all__ = [
    "HP",
    "LIBRARY_PATH",
    "Accuracy",
    "Agreement",
    "AlignRun",
    "Alignment",
    "Assembly",
    "Baseline",
    "Batch",
    "Clone",
    "CompareRun",
    "Comparison",
    "Confounder",
    "Contig",
    "Contigs",
    "Curve",
    "Env",
    "Episode",
    "Error",
    "FoldManyRun",
    "FoldRun",
    "Folding",
    "Foldings",
    "GeckoRun",
    "Hint",
    "ImitateRun",
    "Imitation",
    "LearnRun",
    "Lesson",
    "Matrix",
    "Model",
    "ObservationSpec",
    "OrderRun",
    "Ordering",
    "Permutations",
    "PlayRun",
    "Policy",
    "Prediction",
    "Puzzle",
    "Puzzles",
    "SampleReads",
    "Selection",
    "Sheet",
    "Signatures",
    "SizeTrial",
    "Stability",
    "Voting",
    "align",
    "assemble",
    "carve",
    "compare",
    "count",
    "fold",
    "fold_many",
    "from_gymnasium",
    "gecko",
    "hint",
    "imitate",
    "join",
    "learn",
    "order",
    "patch",
    "play",
    "refine",
]

# A pickle names each class's module, and must still open after our private modules have changed.
for _member in map(globals().get, __all__):
    if isinstance(_member, type) and _member.__module__.startswith("bioopt._"):
        _member.__module__ = __name__
