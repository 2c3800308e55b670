# Arguments: a file of doubles by column with the target first, the number of rows, and the levels.
suppressMessages(library(quantreg))
given <- commandArgs(TRUE)
data <- matrix(readBin(given[1], "double", file.size(given[1]) / 8), as.integer(given[2]))
levels <- as.numeric(given[-(1:2)])
y <- data[, 1]
x <- data[, -1]
seconds <- system.time(fit <- rq(y ~ x, tau = levels, method = "fn"))[["elapsed"]]
errors <- as.matrix(residuals(fit))
loss <- mean(errors * (rep(levels, each = length(y)) - (errors < 0)))
cat(sprintf('{"version": "quantreg %s", "seconds": %f, "loss": %.17g}', packageVersion("quantreg"), seconds, loss))
