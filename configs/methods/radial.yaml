# Ridge regression on the vector and on Gaussian bumps around some of the seeds.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: ridge
  lambda: 1.0
  basis: { kind: radial, centers: 1000 }
