# Least squares with a penalty on absolute weights, which sets many to zero.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: lasso
  lambda: 0.1  # against the plain sum of squared errors
