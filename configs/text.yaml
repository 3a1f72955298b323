# A dictionary from a translated text alone: a short story in Spanish and English.
corpus:
  source: ../data/text/es.txt
  target: ../data/text/en.txt
  phrases: true
# These pairs only measure the result. Nothing is learned from them.
dictionary:
  test: ../data/text/test.tsv
output: ../runs/text
