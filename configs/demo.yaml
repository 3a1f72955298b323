# English to German on the demo data. docs/config.md describes every key.
source: ../data/en.vec.gz
target: ../data/de.vec.gz
dictionary:
  path: ../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
mapping:
  method: plsr
  components: 200
output: ../runs/demo
