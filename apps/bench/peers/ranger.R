# The yardstick. Argument: a CSV file of the first 35,000 census rows.
library(ranger)
census <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
census$salary <- log(census$salary)
train <- census[1:30000, ]
test <- census[30001:35000, ]
levels <- c(0.25, 0.5, 0.75)
seconds <- system.time({
  forest <- ranger(salary ~ ., train, quantreg = TRUE, num.trees = 100, min.node.size = 20, num.threads = 2,
                   seed = 1, verbose = FALSE)
  quantiles <- predict(forest, test, type = "quantiles", quantiles = levels, num.threads = 2)$predictions
})[["elapsed"]]
errors <- test$salary - quantiles
loss <- mean(errors * (rep(levels, each = nrow(test)) - (errors < 0)))
cat(sprintf('{"version": "ranger %s", "seconds": %f, "loss": %.17g}', packageVersion("ranger"), seconds, loss))
