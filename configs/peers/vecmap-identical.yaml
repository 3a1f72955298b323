# VecMap's --identical (Artetxe, Labaka and Agirre, ACL 2018).
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  bootstrap: identical
  test: ../../data/en-de.tsv
normalize: [unit, center, unit]
mapping: { method: whitened, shrinkage: 0 }
self_learning: { stochastic: true, keep_seeds: false, vocabulary: 20000 }
retrieval: { method: csls }
output: ../../runs/vecmap-identical
