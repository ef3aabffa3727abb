# R builds inside the source folder. This installs the result, and then leaves that folder clean.
destination <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
dir.create(destination, recursive = TRUE, showWarnings = FALSE)
stopifnot(file.copy(Sys.glob(c("bioopt.so", "symbols.rds")), destination, overwrite = TRUE))
system("cd .. && sh cleanup")
