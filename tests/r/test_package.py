"""The R package's own tests, and its results against the command's."""

import pytest
from support.simulation import simulate_table


def contents(folder):
    """Without result.json, which also records the options that were set."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "result.json"}


def test_testthat_passes(r, package):
    r(
        'testthat::test_dir(given, package = "bioopt", load_package = "installed")',
        package / "tests" / "testthat",
    )


def test_installing_leaves_no_litter(r, package):
    made = {".o", ".so", ".a", ".rds", ""}
    assert [path.name for path in (package / "src").iterdir() if path.suffix in made] == ["core"]


def test_the_version_is_the_library_s(r, bioopt):
    assert r('cat(format(packageVersion("bioopt")))') in bioopt("--version").stdout.split()


@pytest.mark.parametrize("sheet", ["given[1]", "read.delim(given[1])"])
def test_reads_give_the_command_s_result(r, bioopt, cohort, tmp_path, sheet):
    options = ["--size", 3, "--generations", 8, "--seed", 7]
    bioopt("gecko", cohort.train_sheet, *options, "-o", tmp_path / "c")
    called = r(
        f"""fit <- bioopt::gecko({sheet}, size = 3, generations = 8, seed = 7)
        bioopt::save_result(fit, given[3])
        cat(as.character(predict(fit, given[2])))""",
        cohort.train_sheet,
        cohort.new_sheet,
        tmp_path / "r",
    )
    assert contents(tmp_path / "r") == contents(tmp_path / "c")
    assert called.split() == [cohort.classes[sample] for sample in cohort.new]


def test_a_matrix_gives_the_command_s_result_from_forked_workers(r, bioopt, tmp_path):
    table, labels = simulate_table(tmp_path)
    r(
        """x <- t(read.delim(given[1], row.names = 1))
        y <- with(read.delim(given[2]), setNames(class, sample))
        select <- function(seed) bioopt::gecko(x, y, size = 2, threads = 2, seed = seed)
        before_forking <- select(1)
        for (fit in parallel::mclapply(2:3, select, mc.cores = 2)) {
          bioopt::save_result(fit, file.path(given[3], fit$seed))
          stopifnot(predict(fit, x) == y[rownames(x)])
        }""",
        table,
        labels,
        tmp_path,
    )
    for seed in (2, 3):
        folder = tmp_path / f"command{seed}"
        study = ["--matrix", table, "--labels", labels]
        bioopt("gecko", *study, "--size", 2, "--seed", seed, "-o", folder)
        assert contents(tmp_path / str(seed)) == contents(folder)


def test_a_lesson_from_a_worker_extends_to_the_command_s_result(r, bioopt):
    chain = "HHPPHPPHPPHPPHPPHPPHPPHH"
    printed = r(
        """library(bioopt)
        env <- hp_env(given)
        work <- function(seed) learn(env, learner = "qlearning", episodes = 100, seed = seed)
        lesson <- extend(parallel::mclapply(4:5, work, mc.cores = 2)[[2]], episodes = 200)
        cat(lesson$steps, lesson$best$objective, lesson$best_episode)""",
        chain,
    )
    options = ["--learner", "qlearning", "--episodes", 300, "--seed", 5]
    expected = bioopt.json("learn", "hp", chain, *options)
    figures = [expected["steps"], expected["energy"], expected["best_episode"]]
    assert list(map(float, printed.split())) == figures
