"""What the R package costs: GECKO's time from R, beside the command's.

Usage: r_speed.py BIOOPT_COMMAND

The package is installed in a scratch folder, linked to the archive of the command's own build.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent / "bindings" / "r"
MOST_RATIO = 1.1

# Prints the median ratio of elapsed times, from files and from a matrix in memory.
MEASURE = """
set.seed(1)
y <- paste0("c", seq_len(120) %% 3)
x <- matrix(rnorm(120 * 2000), 120, dimnames = list(paste0("s", 1:120), paste0("g", 1:2000)))
x[, 1:10] <- x[, 1:10] + (y == "c0")
x <- round(x, 3)
write.csv(t(x), "values.csv")
write.csv(data.frame(sample = rownames(x), class = y), "labels.csv", row.names = FALSE)
words <- "gecko --matrix values.csv --labels labels.csv --threads 1 --quiet"
seconds <- function(work) system.time(work)[["elapsed"]]
ratios <- replicate(7, {
  in_c <- seconds(stopifnot(system2(commandArgs(TRUE), words, stdout = FALSE) == 0))
  from_files <- seconds(bioopt::gecko("values.csv", "labels.csv", seed = 1))
  c(from_files, seconds(bioopt::gecko(x, y, seed = 1))) / in_c
})
cat(apply(ratios, 1, median))
"""


def measure(command: Path, folder: Path) -> list[float]:
    archive = command.parent.parent / "lib" / "libbioopt.a"
    env = os.environ | {"R_LIBS": str(folder), "BIOOPT_ARCHIVE": str(archive)}
    subprocess.run(["R", "CMD", "INSTALL", PACKAGE], env=env, check=True, capture_output=True)
    (folder / "measure.R").write_text(MEASURE)
    printed = subprocess.check_output(["Rscript", "measure.R", command], cwd=folder, env=env)
    return [float(word) for word in printed.split()]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ratios = measure(Path(sys.argv[1]).resolve(), Path(folder))
    print(f"| Input | GECKO's time / the command's (target: {MOST_RATIO} or less) |\n|---|--:|")
    for name, ratio in zip(["Files", "A matrix"], ratios, strict=True):
        print(f"| {name} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
