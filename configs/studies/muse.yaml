# The supervised benchmark of MUSE (Conneau et al., ICLR 2018). From the repository's folder:
#   for code in es fr de ru zh; do lexmap download en $code; lexmap download $code en; done
#   lexmap sweep configs/studies/muse.yaml
#   lexmap table runs/muse --rows system --columns pair --baseline 'Procrustes + CSLS'
source: { max_words: 200000 }
target: { max_words: 200000 }
output: ../../runs/muse
sweep:
  system:
    - { label: Procrustes, mapping: procrustes, retrieval: cosine }
    - { label: Procrustes + CSLS, mapping: procrustes, retrieval: csls }
    - { label: Whitened + CSLS, mapping: whitened, retrieval: csls }
    - { label: auto, mapping: auto }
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
    - label: en-fr
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/en-fr.0-5000.txt
        test: ../../downloads/en-fr.5000-6500.txt
    - label: fr-en
      source: ../../downloads/wiki.fr.vec
      target: ../../downloads/wiki.en.vec
      dictionary:
        train: ../../downloads/fr-en.0-5000.txt
        test: ../../downloads/fr-en.5000-6500.txt
    - label: en-de
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.de.vec
      dictionary:
        train: ../../downloads/en-de.0-5000.txt
        test: ../../downloads/en-de.5000-6500.txt
    - label: de-en
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.en.vec
      dictionary:
        train: ../../downloads/de-en.0-5000.txt
        test: ../../downloads/de-en.5000-6500.txt
    - label: en-ru
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.ru.vec
      dictionary:
        train: ../../downloads/en-ru.0-5000.txt
        test: ../../downloads/en-ru.5000-6500.txt
    - label: ru-en
      source: ../../downloads/wiki.ru.vec
      target: ../../downloads/wiki.en.vec
      dictionary:
        train: ../../downloads/ru-en.0-5000.txt
        test: ../../downloads/ru-en.5000-6500.txt
    - label: en-zh
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.zh.vec
      dictionary:
        train: ../../downloads/en-zh.0-5000.txt
        test: ../../downloads/en-zh.5000-6500.txt
    - label: zh-en
      source: ../../downloads/wiki.zh.vec
      target: ../../downloads/wiki.en.vec
      dictionary:
        train: ../../downloads/zh-en.0-5000.txt
        test: ../../downloads/zh-en.5000-6500.txt
