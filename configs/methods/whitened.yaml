# Whiten, rotate and re-weight both spaces, as VecMap's supervised mode does.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: whitened
  reweight: 0.5
retrieval: { method: csls }
