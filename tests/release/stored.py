"""A small file of each format that we write, and what a reader should find in each."""

import json
import pickle
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
from support.families import bases, family
from support.simulation import fastq, simulate_table

import bioopt
from bioopt import report
from bioopt._native import call, lib

ENVIRONMENTS = {
    "hp": lambda: bioopt.HP("HPHPPHHPHH"),
    "assembly": lambda: bioopt.Assembly(["GATTACAG", "ACAGGCTT", "CCGATTAC", "GCTTAACC"]),
    "puzzle": lambda: bioopt.Puzzle(["ACG", "CG", "AG"], ["A", "C", "G", "T"], 3),
}
LEARNERS = {
    "exact": {"learner": "qlearning", "states": "exact"},
    "compact": {"learner": "qlearning", "states": "compact"},
    "nrpa": {"learner": "nrpa"},
    "dqn": {"learner": "dqn", "hidden": 4, "layers": 1},
}
CLASSIFIERS = {"svm": {}, "forest": {"trees": 2, "model_trees": 3}, "network": {"hidden": 3}}
SEARCH = {"size": 2, "population": 8, "generations": 6, "folds": 2}
KEPT_GENERATIONS = 3


def table_in(folder):
    return folder / "table.tsv", folder / "labels.tsv"


def sheet_in(folder):
    """The reads are in memory: counts of a file are only kept for its very path and time."""
    sheet = bioopt.Sheet()
    for path in sorted(folder.glob("*.fq")):
        reads = path.read_bytes()
        sheet.add(path.stem, path.stem[:-1], batch="b", group=path.stem)
        call("sheet_add_bytes", sheet, path.stem, reads, len(reads), lib.BIOOPT_MATE_AUTO)
    return sheet


def write_counts(folder):
    generator = random.Random(1)
    gene = bases(generator, 60)
    for copies, name in enumerate(["sick1", "well1"], 2):
        (folder / f"{name}.fq").write_text(fastq([gene] * copies + [bases(generator, 45)]))
    bioopt.count(reads=folder / "sick1.fq", k=15).save(folder / "short.kmers")
    wide = bioopt.count(reads=folder / "sick1.fq", k=40, stranded=True, trim=True, min_count=2)
    wide.save(folder / "long.kmers")
    bioopt.count(sheet_in(folder), k=31, work_dir=folder / "cohort.counting").save(
        folder / "cohort.kmx"
    )
    (folder / "cohort.parts").mkdir()
    for part in "12":
        bioopt.count(sheet_in(folder), k=31, part=f"{part}/2").save(folder / "cohort.parts" / part)


def write_signatures(folder):
    simulate_table(folder, features=12, samples=16)
    for name, options in CLASSIFIERS.items():
        selection = bioopt.gecko(*table_in(folder), classifier=name, **SEARCH, **options)
        selection.model.save(folder / f"{name}.model")
    bioopt.gecko(*table_in(folder), **SEARCH).save(folder / "table.result")
    for name, options in {"search": {}, "votes": {"votes": 2}}.items():
        work = folder / f"{name}.work"
        run = bioopt.GeckoRun(*table_in(folder), work_dir=work, **SEARCH, **options)
        while np.isnan(run.best) or run.result().details["generations"] < KEPT_GENERATIONS:
            assert run.advance(0)
        run.checkpoint()


def write_policies(folder):
    for problem, make in ENVIRONMENTS.items():
        for name, options in LEARNERS.items():
            run = bioopt.LearnRun(make(), episodes=40, stop_at_bound=False, **options)
            run.finish().policy().save(folder / f"{problem}.{name}.policy")


def write_puzzles(folder):
    aligned = bioopt.align(family(random.Random(2), "related", count=8, length=80))
    for extension in ("fa", "sto", "aln"):
        aligned.save(folder / f"genes.{extension}")
    solved = bioopt.play(bioopt.carve(aligned, count=3, difficulty=1), front=True)
    solved.save(folder / "solved.jsonl")
    for network in ("fcn", "transformer"):
        fit = bioopt.imitate(solved, network=network, channels=3, sight=1, lifts=2, epochs=5)
        fit.model.save(folder / f"{network}.clone")


def write_contigs(folder):
    generator = random.Random(3)
    repeat = bases(generator, 120)
    genome = repeat.join(bases(generator, 150) for _ in range(4))
    with tempfile.NamedTemporaryFile("w") as reads:
        print(fastq([genome[i : i + 70] for i in range(len(genome) - 69)]), file=reads, flush=True)
        bioopt.assemble(reads.name, min_length=50).save(folder / "contigs.gfa")


def write_pickle(folder):
    objects = [
        bioopt.Matrix.read(folder / "cohort.kmx"),
        bioopt.Matrix.read(folder / "table.tsv"),
        bioopt.gecko(*table_in(folder), **SEARCH),
        bioopt.learn(ENVIRONMENTS["hp"](), learner="qlearning", episodes=5),
        bioopt.Policy.read(folder / "hp.exact.policy"),
        bioopt.Clone.read(folder / "fcn.clone"),
        bioopt.Alignment.read(folder / "genes.fa"),
        bioopt.Puzzles.read(folder / "solved.jsonl"),
        bioopt.Contigs.read(folder / "contigs.gfa"),
        bioopt.fold("HPHPPHHPHH"),
        bioopt.order(ENVIRONMENTS["assembly"]()),
    ]
    (folder / "objects.pickle").write_bytes(pickle.dumps(objects))


def write_files(folder):
    for write in (write_counts, write_signatures, write_policies, write_puzzles, write_contigs):
        write(folder)
    write_pickle(folder)


def rounded(values):
    return np.round(values, 4).tolist()


def in_matrix(matrix):
    rows = dict(zip(matrix.features, np.asarray(matrix).T.tolist(), strict=True))
    return [matrix.k, matrix.samples, matrix.library_sizes.tolist(), rows]


def in_model(model, folder):
    prediction = model.predict(*table_in(folder))
    return [model.features, model.classes, prediction.unusual, rounded(prediction.scores)]


def in_policy(policy, problem):
    return [int(action) for action in policy.play(ENVIRONMENTS[problem]()).actions]


def in_clone(clone, folder):
    solved = bioopt.play(bioopt.Puzzles.read(folder / "solved.jsonl"), model=clone)
    return [clone.network, [record["solution"] for record in solved]]


def in_puzzles(puzzles):
    return list(puzzles)


def in_contigs(contigs):
    return [list(contigs), contigs.details["links"]]


def in_result(path):
    assert report.main([str(path)]) == 0
    signature = json.loads((path / "result.json").read_text())["signature"]
    page = (path / "report.html").read_text()
    model = bioopt.Model.read(path / "model.json")
    return [[name for name in signature if name in page], in_model(model, path.parent)]


def in_search_work(path):
    options = {"votes": 2} if path.stem == "votes" else {}
    run = bioopt.GeckoRun(*table_in(path.parent), work_dir=path, **SEARCH, **options).finish()
    assert call("run_resumed", run)
    return run.result().history.features[:KEPT_GENERATIONS]


def in_counting_work(path):
    """Work that is not recognised is done again, which would add files."""
    before = sorted(path.iterdir())
    matrix = bioopt.count(sheet_in(path.parent), k=31, work_dir=path)
    assert sorted(path.iterdir()) == before
    return in_matrix(matrix)


def in_pickle(path):
    folder = path.parent
    counts, table, selection, lesson, policy, clone, *rest = pickle.loads(path.read_bytes())
    alignment, puzzles, contigs, folding, ordering = rest
    selection.save(folder / "again")
    return [
        [in_matrix(counts), in_matrix(table)],
        [selection.balanced_accuracy, in_model(selection.model, folder)],
        sorted(file.name for file in (folder / "again").iterdir()),
        [lesson.best.objective, in_policy(policy, "hp"), in_clone(clone, folder)],
        [alignment.rows, in_puzzles(puzzles), in_contigs(contigs)],
        [folding.episode().objective, ordering.sequence],
    ]


def in_alignment(path):
    return bioopt.Alignment.read(path).rows


READERS = {
    ".kmers": lambda path: in_matrix(bioopt.Matrix.read(path)),
    ".kmx": lambda path: in_matrix(bioopt.Matrix.read(path)),
    ".parts": lambda path: in_matrix(bioopt.join(path.iterdir(), path.with_name("joined"))),
    ".counting": in_counting_work,
    ".model": lambda path: in_model(bioopt.Model.read(path), path.parent),
    ".result": in_result,
    ".work": in_search_work,
    ".policy": lambda path: in_policy(bioopt.Policy.read(path), path.name.split(".")[0]),
    ".clone": lambda path: in_clone(bioopt.Clone.read(path), path.parent),
    ".jsonl": lambda path: in_puzzles(bioopt.Puzzles.read(path)),
    ".gfa": lambda path: in_contigs(bioopt.Contigs.read(path)),
    ".fa": in_alignment,
    ".sto": in_alignment,
    ".aln": in_alignment,
    ".pickle": in_pickle,
}


def content_of(path):
    """As JSON would hold it. Some readers write, so they get a copy of the file's folder."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(path.parent, Path(scratch) / "files")
        return json.loads(json.dumps(READERS[path.suffix](copy / path.name)))
