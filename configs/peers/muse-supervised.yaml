# MUSE's supervised Procrustes with refinement (Conneau et al., ICLR 2018).
source: { path: ../../data/en.vec.gz, lowercase: true }
target: { path: ../../data/de.vec.gz, lowercase: true }
dictionary:
  path: ../../data/en-de.tsv
  split: { test: 0.2 }
normalize: []
mapping: { method: procrustes }
self_learning: { stochastic: false, keep_seeds: false, vocabulary: 10000, rounds: 5 }
retrieval: { method: csls }
output: ../../runs/muse-supervised
