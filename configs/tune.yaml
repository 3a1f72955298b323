# Chooses a method and its setting on the dev words, then tests the winner once.
source: ../data/en.vec.gz
target: ../data/de.vec.gz
dictionary:
  path: ../data/en-de.tsv
  split: { dev: 0.1, test: 0.2 }
tune:
  metric: mrr_at.10
  mapping.method: [plsr, ridge]
  mapping.components: { from: 50, to: 300, step: 50 }            # only plsr has this
  mapping.lambda: { from: 0.01, to: 100, count: 5, log: true }   # only ridge has this
output: ../runs/tune
