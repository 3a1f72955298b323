# Least squares with a penalty on squared weights.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: ridge
  lambda: 1.0  # against the plain sum of squared errors
