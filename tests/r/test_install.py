"""Each way to install the R package, with the library built from its sources."""

import pytest

pytestmark = pytest.mark.slow


def assert_finds_the_marker(r, cohort):
    printed = r(
        """library(bioopt, lib.loc = given[2])
        cat(gecko(given[1], size = 2, generations = 10, seed = 1)$signature)""",
        cohort.train_sheet,
        r.library,
    )
    assert any(map(cohort.in_marker, printed.split()))


def test_the_source_folder_installs(bare_r, package, cohort):
    bare_r.run("R", "CMD", "INSTALL", package)
    assert_finds_the_marker(bare_r, cohort)


def test_the_tarball_installs_and_passes_r_cmd_check(bare_r, package, cohort):
    bare_r.run("R", "CMD", "build", package)
    (tarball,) = bare_r.folder.glob("bioopt_*.tar.gz")
    # An empty local repository keeps the check off the network.
    profile = bare_r.folder / "profile.R"
    (bare_r.folder / "src" / "contrib").mkdir(parents=True)
    (bare_r.folder / "src" / "contrib" / "PACKAGES").touch()
    profile.write_text(f'options(repos = c(CRAN = "{bare_r.folder.as_uri()}"))\n')
    check = ["R", "CMD", "check", "--no-manual", f"--library={bare_r.library}", tarball]
    report = bare_r.run(*check, R_PROFILE_USER=profile)
    assert "Status: OK" in report, report
    assert_finds_the_marker(bare_r, cohort)


def test_remotes_installs_the_last_commit(bare_r, root, cohort):
    bare_r(
        """options(repos = character())
        remotes::install_git(given, subdir = "bindings/r", dependencies = FALSE)""",
        root.as_uri(),
    )
    assert_finds_the_marker(bare_r, cohort)
