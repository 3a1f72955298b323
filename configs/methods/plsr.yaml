# Partial least squares regression.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: plsr
  components: 200
  scale: true
  export: true  # writes the weights and loadings into the run folder
