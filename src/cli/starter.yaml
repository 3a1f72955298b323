# A lexmap experiment. Start it with `lexmap run THIS_FILE`.
# Paths are relative to this file. Settings that are commented out are optional.

# Word vectors: word2vec, GloVe, fastText, floret, finalfusion or NumPy, compressed or not.
source:
  path: source.vec
  max_words: 200000   # the first words of the file; leave this out to read them all
  # lowercase: true
  # lemmas: source-lemmas.tsv   # UniMorph or CoNLL-U, for lemmas and their grammar
  # frequencies: counts.tsv     # if the file does not list the most frequent words first
target:
  path: target.vec
  max_words: 200000

# A text and its translation, line for line. With one, the vectors and the pairs are optional.
# corpus: { source: text.txt, target: translation.txt }

# Word pairs, source then target: text, CSV or a spreadsheet.
dictionary:
  path: pairs.tsv
  split: { test: 0.2 }   # the share of source words that is held out to measure precision
  # In place of `path` and `split`, files of your own:
  # train: train.tsv   # or several: [train.tsv, more.xlsx]
  # test: test.tsv
  # Sheets from `lexmap review` that a speaker has filled in:
  # reviews: [round-1.xlsx]
  # Or, with no pairs at all:
  # bootstrap: auto   # tries identical, numerals, similar and unsupervised, and keeps the best

# `auto` chooses the method, self-learning, retrieval and re-ranking from your pairs.
# Single methods are quicker:
# linear, ridge, lasso, plsr, pcr, knn, procrustes, cca, whitened, rcsls, contrastive
mapping:
  method: auto

# normalize: [unit, center, unit]   # also zscore, minmax and {pca: 100}; [] for none
# retrieval: csls                   # cosine, csls, euclidean or inverted_softmax

# What else you know about word pairs, such as a word aligner's table:
# rerank:
#   evidence: [{ pairs: aligner.tsv }]

# evaluation:
#   k: [1, 5, 10]
#   thresholds: [0.0, 0.5, 0.6, 0.7]   # keep a word if its nearest target's cosine is above this

# Choose settings on held-out training pairs (this one is for `method: ridge`):
# tune:
#   mapping.lambda: { from: 0.01, to: 100, count: 9, log: true }

# Many runs and one table, with `lexmap sweep THIS_FILE`:
# sweep:
#   mapping.method: [procrustes, plsr]
#   seed: [0, 1, 2]

# seed: 0
# output: runs/first   # by default runs/ and this file's name, in the working folder
