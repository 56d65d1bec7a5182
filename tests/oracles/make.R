# Simulates the inputs in this folder, and writes what R's packages make of them.
#
#   cd tests/oracles && Rscript make.R limma prcomp mseapca GSA
#
# Each part has its own seed, so any can be run alone. It records its versions in versions/.

save_table <- function(table, name) {
  write.table(table, name, sep = "\t", quote = FALSE, col.names = NA)
}
save_results <- function(table, name) save_table(signif(as.matrix(table), 12), name)
save_sets <- function(sets, name) {
  writeLines(paste(names(sets), "simulated", sapply(sets, paste, collapse = "\t"), sep = "\t"), name)
}

# Log2 values whose variance falls with their mean. The first tenth rise with `shift`.
simulate <- function(features, shift, prefix) {
  means <- runif(features, 5, 12)
  sds <- sqrt(4 / rchisq(features, 4)) * 3 / means
  values <- means + sds * matrix(rnorm(features * length(shift)), features)
  moved <- seq_len(features / 10)
  values[moved, ] <- values[moved, ] + outer(runif(length(moved), 0.5, 2), shift)
  dimnames(values) <- list(
    sprintf("%s%03d", prefix, seq_len(features)), sprintf("s%02d", seq_along(shift))
  )
  round(values, 2)
}

# Overlapping runs of neighbouring names.
windows <- function(names, count, sizes) {
  starts <- round(seq(1, length(names) - max(sizes), length.out = count))
  sets <- lapply(starts, function(start) names[start + seq_len(sample(sizes, 1)) - 1])
  setNames(sets, sprintf("set%02d", seq_len(count)))
}

parts <- list()

parts$limma <- function() {
  library(limma)
  samples <- data.frame(b = rep(c(0, 1, 0), each = 4), c = rep(c(0, 0, 1), each = 4))
  samples$age <- round(rnorm(12), 2)
  samples$block <- rep(1:4, 3)
  values <- simulate(80, samples$b, "g")
  values[80, ] <- 7
  gaps <- values
  gaps[runif(length(gaps)) < 0.15] <- NA
  gaps[77, samples$block == 2] <- NA
  gaps[78, samples$b == 1] <- NA
  gaps[79, -c(1, 5)] <- NA
  rownames(samples) <- colnames(values)
  save_table(values, "limma_values.tsv")
  save_table(gaps, "limma_values_with_gaps.tsv")
  save_table(samples, "limma_samples.tsv")

  test <- function(values, formula, tested = "b", trend = FALSE) {
    fit <- suppressWarnings(eBayes(lmFit(values, model.matrix(formula, samples)), trend = trend))
    top <- topTable(fit, tested, number = Inf, sort.by = "none")
    statistic <- if (length(tested) == 1) top$t else top$F
    cbind(effect = fit$coefficients[, "b"], statistic, p = top$P.Value, q = top$adj.P.Val)
  }
  cases <- list(
    plain = test(values, ~b),
    covariates = test(values, ~ b + c + age),
    trend = test(values, ~b, trend = TRUE),
    few = test(values[1:12, ], ~b, trend = TRUE),
    groups = test(values, ~ b + c, c("b", "c")),
    gaps = test(gaps, ~b, trend = TRUE),
    blocked_gaps = test(gaps, ~ factor(block) + b)
  )
  for (case in names(cases)) save_results(cases[[case]], sprintf("limma_%s.tsv", case))
  "limma"
}

parts$prcomp <- function() {
  # Each reaction has a substrate, a product and one or two genes.
  reactions <- sprintf("R%05d", 1:20)
  pick <- function(names, count) sapply(count, function(n) paste(sample(names, n), collapse = " "))
  network <- data.frame(
    genes = pick(sprintf("g%02d", 1:28), sample(1:2, 20, TRUE)),
    substrate = sprintf("C%05d", sample(1:8, 20, TRUE)),
    product = sprintf("C%05d", sample(9:18, 20, TRUE)),
    row.names = reactions
  )
  save_table(network, "prcomp_reactions.tsv")
  ends <- setNames(strsplit(do.call(paste, network), " "), reactions)
  nodes <- sort(unique(c(reactions, unlist(ends))))
  adjacency <- matrix(0, length(nodes), length(nodes), dimnames = list(nodes, nodes))
  for (id in reactions) adjacency[id, ends[[id]]] <- adjacency[ends[[id]], id] <- 1
  pca <- prcomp(diag(rowSums(adjacency)) - adjacency, scale. = TRUE)
  save_results(data.frame(variance = pca$sdev^2), "prcomp_variances.tsv")
  save_results(abs(pca$x[, 1:5]), "prcomp_scores.tsv")
  "stats"
}

parts$GSA <- function() {
  library(GSA)
  values <- simulate(300, rep(0:1, each = 6), "g")
  sets <- windows(rownames(values), 30, 10:20)
  samples <- data.frame(
    unpaired = rep(1:2, each = 6), paired = c(-(1:6), 1:6),
    quantitative = c(2, 1, 4, 3, 7, 5, 6, 12, 8, 9, 15, 11), multiclass = rep(1:3, each = 4),
    row.names = colnames(values)
  )
  save_table(values, "gsa_values.tsv")
  save_table(samples, "gsa_samples.tsv")
  save_sets(sets, "gsa_sets.gmt")
  # GSA sees only the genes that are in some set.
  values <- values[rownames(values) %in% unlist(sets), ]
  types <- c("Two class unpaired", "Two class paired", "Quantitative", "Multiclass")
  fits <- Map(function(y, type) {
    GSA.func(values, y, sets, rownames(values), resp.type = type, minsize = 2)
  }, samples, types)
  column <- function(part, names) data.frame(sapply(fits, `[[`, part), row.names = names)
  save_results(column("gene.scores", rownames(values)), "gsa_gene_scores.tsv")
  save_results(column("scores", names(sets)), "gsa_set_scores.tsv")
  save_results(column("s0", names(fits)), "gsa_s0.tsv")
  "GSA"
}

parts$mseapca <- function() {
  library(mseapca)
  case <- rep(0:1, each = 5)
  values <- simulate(60, case, "m")
  values[7:14, ] <- values[7:14, ] + outer(rep(1.5, 8), case)
  values[41:50, ] <- values[41:50, ] - outer(rep(1.5, 10), case)
  names <- rownames(values)
  sets <- windows(names[1:54], 8, 4:9)
  save_table(values, "mseapca_values.tsv")
  save_sets(sets, "mseapca_sets.gmt")

  pca <- pca_loading(prcomp(t(values), scale. = TRUE))
  turn <- sign(cor(pca$x[, 1], case))
  r <- turn * pca$loading$R[, 1]
  p <- pca$loading$p.value[, 1]
  save_results(cbind(r, p, q = p.adjust(p, "BH")), "mseapca_loadings.tsv")
  ora <- function(hits) msea_ora(names[hits & p < 0.05], names, sets)[[1]]
  ranked <- msea_sub(sets, data.frame(names, values), turn * pca$x[, 1], maxiter = 2000)[[1]]
  results <- cbind(ora(r > 0), ora(r < 0), ranked)
  colnames(results) <- c("up_p", "up_q", "down_p", "down_q", "nes", "gsea_p", "gsea_q")
  save_results(results, "mseapca_enrichment.tsv")

  # Some of the detected metabolites are in no set.
  detected <- 1 * (matrix(runif(180), 60, dimnames = list(names, c("x", "y", "z"))) < 0.35)
  save_table(detected, "mseapca_detected.tsv")
  lists <- lapply(colnames(detected), function(sample) names[detected[, sample] > 0])
  scores <- ssea_ora(lists, unique(unlist(sets)), sets)
  rownames(scores) <- colnames(detected)
  save_results(scores, "mseapca_single_sample.tsv")
  c("mseapca", "loadings")
}

dir.create("versions", showWarnings = FALSE)
for (part in commandArgs(TRUE)) {
  set.seed(1)
  packages <- parts[[part]]()
  versions <- sapply(packages, function(package) packageDescription(package)$Version)
  writeLines(c(R.version.string, paste(packages, versions)), sprintf("versions/%s.txt", part))
}
