# VecMap's --supervised (Artetxe, Labaka and Agirre, AAAI 2018).
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { test: 0.2 }
normalize: [unit, center, unit]
mapping: { method: whitened, shrinkage: 0 }
retrieval: { method: csls }
output: ../../runs/vecmap-supervised
