# The table of coverage and precision by cosine threshold in Mikolov, Le and Sutskever (2013), with
# their method and languages, but on fastText's vectors and MUSE's pairs. From the repository's folder:
#   for code in es cs; do lexmap download en $code; lexmap download $code en; done
#   lexmap sweep configs/studies/mikolov.yaml
#   lexmap table runs/mikolov --rows pair,threshold --metric coverage,P@1,P@5
source: { max_words: 200000 }
target: { max_words: 200000 }
normalize: []
mapping: linear
evaluation: { k: [1, 5], thresholds: [0.0, 0.5, 0.6, 0.7] }
output: ../../runs/mikolov
sweep:
  pair:
    - label: en-es
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.es.vec
      dictionary:
        train: ../../downloads/en-es.0-5000.txt
        test: ../../downloads/en-es.5000-6500.txt
    - label: es-en
      source: ../../downloads/wiki.es.vec
      target: ../../downloads/wiki.en.vec
      dictionary:
        train: ../../downloads/es-en.0-5000.txt
        test: ../../downloads/es-en.5000-6500.txt
    - label: en-cs
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.cs.vec
      dictionary:
        train: ../../downloads/en-cs.0-5000.txt
        test: ../../downloads/en-cs.5000-6500.txt
    - label: cs-en
      source: ../../downloads/wiki.cs.vec
      target: ../../downloads/wiki.en.vec
      dictionary:
        train: ../../downloads/cs-en.0-5000.txt
        test: ../../downloads/cs-en.5000-6500.txt
