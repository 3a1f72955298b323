# Ridge regression with a Gaussian kernel.
source: ../../data/en.vec.gz
target: ../../data/de.vec.gz
dictionary:
  path: ../../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: kernel_ridge
  lambda: 0.1
  gamma: 0.3
  landmarks: 1000
