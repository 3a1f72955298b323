# Learning curves of three methods, each over three random splits: lexmap sweep configs/sweep.yaml
source: ../data/en.vec.gz
target: ../data/de.vec.gz
dictionary:
  path: ../data/en-de.tsv
  split: { test: 0.2 }
sweep:
  mapping.method: [ridge, plsr, procrustes]
  dictionary.size: [400, 1600]
  seed: [0, 1, 2]
output: ../runs/sweep
