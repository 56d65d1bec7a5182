# sva with limma, for network_calls.py. Arguments: a file of doubles, and its three dimensions
# (trials, genes, samples). The file is replaced by each trial's q-values and fold changes.
suppressMessages({
  library(sva)
  library(limma)
})
arguments <- commandArgs(TRUE)
sizes <- rev(as.integer(arguments[2:4]))
tables <- array(readBin(arguments[1], "double", prod(sizes)), sizes)
design <- cbind(1, rep(0:1, each = sizes[1] / 2))
set.seed(1)
results <- apply(tables, 3, function(table) {
  values <- t(table)
  invisible(capture.output(found <- sva(values, design, design[, 1, drop = FALSE])))
  fit <- eBayes(lmFit(values, if (found$n.sv > 0) cbind(design, found$sv) else design))
  c(p.adjust(fit$p.value[, 2], "BH"), fit$coefficients[, 2])
})
writeBin(as.vector(results), arguments[1])
