# The most accurate translations, each with the probability that it is right.
source: ../data/en.vec.gz
target: ../data/de.vec.gz
dictionary:
  path: ../data/en-de.tsv
  split: { test: 0.2 }
mapping: { method: auto }
output: ../runs/auto
