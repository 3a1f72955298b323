# Ridge regression by gradient descent. results.json has the loss after each epoch.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: ridge
  lambda: 1.0
  solver: gradient
  epochs: 2000  # at most
