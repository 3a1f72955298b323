#!/usr/bin/env python3
"""Encodes words with a multilingual sentence encoder, as evidence for lexmap's re-ranker.

  encode_words.py en.vec en.labse.npy --words 30000
  encode_words.py fi.vec fi.labse.npy --words 60000

Then give both results in a config:

  rerank: { evidence: [{ source: en.labse.npy, target: fi.labse.npy }] }

It needs: pip install sentence-transformers
The default encoder is LaBSE (Feng, Yang, Cer, Arivazhagan and Wang, ACL 2022), a download of 2 GB.
"""

import argparse
import re
from itertools import islice
from pathlib import Path


def first_words(path: Path, count: int) -> list[str]:
    """Returns the first field of each line, apart from a word2vec header."""
    with path.open(encoding="utf-8-sig", newline="\n") as lines:
        rows = [line.split(maxsplit=2)[:3] for line in islice(lines, count + 1) if line.strip()]
    if rows and len(rows[0]) == 2 and all(field.isdigit() for field in rows[0]):
        del rows[0]
    return list(dict.fromkeys(row[0] for row in rows))[:count]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("vocabulary", type=Path, help="vectors as text, or one word a line")
    parser.add_argument("out", type=Path, help="a .npy file; its word list is written beside it")
    parser.add_argument("--words", type=int, default=50_000, help="default: the first 50,000")
    parser.add_argument("--model", default="sentence-transformers/LaBSE", help="a name or folder")
    parser.add_argument("--int8", action="store_true", help="faster on a CPU, a little less exact")
    arguments = parser.parse_args()
    words = first_words(arguments.vocabulary, arguments.words)

    import numpy as np
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(arguments.model, device="cpu" if arguments.int8 else None)
    if arguments.int8:
        # The inputs of each block's last layer have outliers, which 8 bits would ruin.
        layers = {
            name: torch.ao.quantization.per_channel_dynamic_qconfig
            for name, layer in model.named_modules()
            if isinstance(layer, torch.nn.Linear) and re.search("attention|intermediate", name)
        }
        torch.ao.quantization.quantize_dynamic(model, layers, inplace=True)
    # Batches of words with equally many tokens need no padding.
    lengths = np.array([len(tokens) for tokens in model.tokenizer(words)["input_ids"]])
    vectors = np.zeros((len(words), len(model.encode(words[0]))), dtype=np.float32)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        vectors[rows] = model.encode([words[row] for row in rows], batch_size=256)
    np.save(arguments.out.with_suffix(".npy"), vectors)
    listed = "".join(f"{word}\n" for word in words)
    arguments.out.with_suffix(".vocab").write_text(listed, encoding="utf-8")


if __name__ == "__main__":
    main()
