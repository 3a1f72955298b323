# The mean of the nearest seeds' translations.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: knn
  neighbors: 10
  weights: distance  # or uniform
  metric: cosine  # or euclidean
