# From the best rotation, ascend the seed pairs' CSLS.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: rcsls
  steps: 10
  learning_rate: 25
retrieval: { method: csls }
