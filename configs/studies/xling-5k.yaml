# The 28 pairs of XLING (Glavaš, Litschko, Ruder and Vulić, ACL 2019), with 5,000 seeds. The paper
# gives MAP over the whole vocabulary, of which MRR@10 is a lower bound. From the repository's folder:
#   for code in de fi fr hr it ru tr; do lexmap download en $code; done
#   git clone https://github.com/codogogo/xling-eval downloads/xling
#   lexmap sweep configs/studies/xling-5k.yaml
#   lexmap table runs/xling-5k --rows system --columns pair --baseline Procrustes
source: { max_words: 200000 }
target: { max_words: 200000 }
# The published figures count the few test words that are training words too.
dictionary: { drop_overlap: false }
output: ../../runs/xling-5k
sweep:
  system:
    - { label: Procrustes, mapping: procrustes, retrieval: cosine }
    - { label: Procrustes + CSLS, mapping: procrustes, retrieval: csls }
    - { label: Whitened + CSLS, mapping: whitened, retrieval: csls }
    - { label: auto, mapping: auto }
  pair:
    - label: en-de
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.de.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-de/yacle.train.freq.5k.en-de.tsv
        test: ../../downloads/xling/bli_datasets/en-de/yacle.test.freq.2k.en-de.tsv
    - label: en-fi
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.fi.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-fi/yacle.train.freq.5k.en-fi.tsv
        test: ../../downloads/xling/bli_datasets/en-fi/yacle.test.freq.2k.en-fi.tsv
    - label: en-fr
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-fr/yacle.train.freq.5k.en-fr.tsv
        test: ../../downloads/xling/bli_datasets/en-fr/yacle.test.freq.2k.en-fr.tsv
    - label: en-hr
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.hr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-hr/yacle.train.freq.5k.en-hr.tsv
        test: ../../downloads/xling/bli_datasets/en-hr/yacle.test.freq.2k.en-hr.tsv
    - label: en-it
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.it.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-it/yacle.train.freq.5k.en-it.tsv
        test: ../../downloads/xling/bli_datasets/en-it/yacle.test.freq.2k.en-it.tsv
    - label: en-ru
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.ru.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-ru/yacle.train.freq.5k.en-ru.tsv
        test: ../../downloads/xling/bli_datasets/en-ru/yacle.test.freq.2k.en-ru.tsv
    - label: en-tr
      source: ../../downloads/wiki.en.vec
      target: ../../downloads/wiki.tr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/en-tr/yacle.train.freq.5k.en-tr.tsv
        test: ../../downloads/xling/bli_datasets/en-tr/yacle.test.freq.2k.en-tr.tsv
    - label: de-fi
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.fi.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/de-fi/yacle.train.freq.5k.de-fi.tsv
        test: ../../downloads/xling/bli_datasets/de-fi/yacle.test.freq.2k.de-fi.tsv
    - label: de-fr
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/de-fr/yacle.train.freq.5k.de-fr.tsv
        test: ../../downloads/xling/bli_datasets/de-fr/yacle.test.freq.2k.de-fr.tsv
    - label: de-hr
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.hr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/de-hr/yacle.train.freq.5k.de-hr.tsv
        test: ../../downloads/xling/bli_datasets/de-hr/yacle.test.freq.2k.de-hr.tsv
    - label: de-it
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.it.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/de-it/yacle.train.freq.5k.de-it.tsv
        test: ../../downloads/xling/bli_datasets/de-it/yacle.test.freq.2k.de-it.tsv
    - label: de-ru
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.ru.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/de-ru/yacle.train.freq.5k.de-ru.tsv
        test: ../../downloads/xling/bli_datasets/de-ru/yacle.test.freq.2k.de-ru.tsv
    - label: de-tr
      source: ../../downloads/wiki.de.vec
      target: ../../downloads/wiki.tr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/de-tr/yacle.train.freq.5k.de-tr.tsv
        test: ../../downloads/xling/bli_datasets/de-tr/yacle.test.freq.2k.de-tr.tsv
    - label: fi-fr
      source: ../../downloads/wiki.fi.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/fi-fr/yacle.train.freq.5k.fi-fr.tsv
        test: ../../downloads/xling/bli_datasets/fi-fr/yacle.test.freq.2k.fi-fr.tsv
    - label: fi-hr
      source: ../../downloads/wiki.fi.vec
      target: ../../downloads/wiki.hr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/fi-hr/yacle.train.freq.5k.fi-hr.tsv
        test: ../../downloads/xling/bli_datasets/fi-hr/yacle.test.freq.2k.fi-hr.tsv
    - label: fi-it
      source: ../../downloads/wiki.fi.vec
      target: ../../downloads/wiki.it.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/fi-it/yacle.train.freq.5k.fi-it.tsv
        test: ../../downloads/xling/bli_datasets/fi-it/yacle.test.freq.2k.fi-it.tsv
    - label: fi-ru
      source: ../../downloads/wiki.fi.vec
      target: ../../downloads/wiki.ru.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/fi-ru/yacle.train.freq.5k.fi-ru.tsv
        test: ../../downloads/xling/bli_datasets/fi-ru/yacle.test.freq.2k.fi-ru.tsv
    - label: hr-fr
      source: ../../downloads/wiki.hr.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/hr-fr/yacle.train.freq.5k.hr-fr.tsv
        test: ../../downloads/xling/bli_datasets/hr-fr/yacle.test.freq.2k.hr-fr.tsv
    - label: hr-it
      source: ../../downloads/wiki.hr.vec
      target: ../../downloads/wiki.it.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/hr-it/yacle.train.freq.5k.hr-it.tsv
        test: ../../downloads/xling/bli_datasets/hr-it/yacle.test.freq.2k.hr-it.tsv
    - label: hr-ru
      source: ../../downloads/wiki.hr.vec
      target: ../../downloads/wiki.ru.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/hr-ru/yacle.train.freq.5k.hr-ru.tsv
        test: ../../downloads/xling/bli_datasets/hr-ru/yacle.test.freq.2k.hr-ru.tsv
    - label: it-fr
      source: ../../downloads/wiki.it.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/it-fr/yacle.train.freq.5k.it-fr.tsv
        test: ../../downloads/xling/bli_datasets/it-fr/yacle.test.freq.2k.it-fr.tsv
    - label: ru-fr
      source: ../../downloads/wiki.ru.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/ru-fr/yacle.train.freq.5k.ru-fr.tsv
        test: ../../downloads/xling/bli_datasets/ru-fr/yacle.test.freq.2k.ru-fr.tsv
    - label: ru-it
      source: ../../downloads/wiki.ru.vec
      target: ../../downloads/wiki.it.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/ru-it/yacle.train.freq.5k.ru-it.tsv
        test: ../../downloads/xling/bli_datasets/ru-it/yacle.test.freq.2k.ru-it.tsv
    - label: tr-fi
      source: ../../downloads/wiki.tr.vec
      target: ../../downloads/wiki.fi.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/tr-fi/yacle.train.freq.5k.tr-fi.tsv
        test: ../../downloads/xling/bli_datasets/tr-fi/yacle.test.freq.2k.tr-fi.tsv
    - label: tr-fr
      source: ../../downloads/wiki.tr.vec
      target: ../../downloads/wiki.fr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/tr-fr/yacle.train.freq.5k.tr-fr.tsv
        test: ../../downloads/xling/bli_datasets/tr-fr/yacle.test.freq.2k.tr-fr.tsv
    - label: tr-hr
      source: ../../downloads/wiki.tr.vec
      target: ../../downloads/wiki.hr.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/tr-hr/yacle.train.freq.5k.tr-hr.tsv
        test: ../../downloads/xling/bli_datasets/tr-hr/yacle.test.freq.2k.tr-hr.tsv
    - label: tr-it
      source: ../../downloads/wiki.tr.vec
      target: ../../downloads/wiki.it.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/tr-it/yacle.train.freq.5k.tr-it.tsv
        test: ../../downloads/xling/bli_datasets/tr-it/yacle.test.freq.2k.tr-it.tsv
    - label: tr-ru
      source: ../../downloads/wiki.tr.vec
      target: ../../downloads/wiki.ru.vec
      dictionary:
        train: ../../downloads/xling/bli_datasets/tr-ru/yacle.train.freq.5k.tr-ru.tsv
        test: ../../downloads/xling/bli_datasets/tr-ru/yacle.test.freq.2k.tr-ru.tsv
