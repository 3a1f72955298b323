"""Write tests/fixtures/formats with the tools that define each format.

Needs the `fasttext` program, and `pip install floret gensim numpy openpyxl`.
Each model comes with the vectors that its own tool gives, for the tests to agree with.
"""

import importlib
import subprocess
import tempfile
from pathlib import Path

import numpy as np

# These ship no type information.
floret = importlib.import_module("floret")
gensim = importlib.import_module("gensim")
openpyxl = importlib.import_module("openpyxl")

OUT = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "formats"
WORDS = ["house", "Straße", "猫"]
VECTORS = np.array([[0.5, -1.25, 2, 0], [0.125, 3, -4, 0.75], [-8, 0.25, 1, 6]], dtype="<f4")
UNKNOWN = ["houses", "größer", "猫猫", "x"]
SENTENCES = ["the house on the Straße", "the 猫 in the house", "a 猫 on a Straße"]


def write_gensim() -> None:
    vectors = gensim.models.KeyedVectors(VECTORS.shape[1])
    vectors.add_vectors(WORDS, VECTORS)
    vectors.save_word2vec_format(OUT / "gensim.txt")
    vectors.save_word2vec_format(OUT / "gensim.bin", binary=True)
    vectors.lifecycle_events = None  # It would record this machine and the time.
    with (OUT / "gensim.model").open("wb") as model:
        vectors.save(model)


def write_numpy() -> None:
    np.save(OUT / "float32.npy", VECTORS)
    np.save(OUT / "float16.npy", VECTORS.astype("<f2"))
    np.save(OUT / "float64-big-fortran.npy", np.asfortranarray(VECTORS.astype(">f8")))
    np.save(OUT / "int32.npy", VECTORS.astype("<i4"))
    (OUT / "words.txt").write_text("\n".join(WORDS) + "\n", encoding="utf-8")


def write_fasttext(scratch: Path, name: str, command: str, corpus: Path, options: str) -> None:
    stem = scratch / name
    settings = f"-dim 4 -minCount 1 -thread 1 -verbose 0 -t 1 {options}".split()
    subprocess.run(["fasttext", command, "-input", corpus, "-output", stem, *settings], check=True)
    model = stem.with_suffix(".bin")
    unknown = subprocess.run(
        ["fasttext", "print-word-vectors", model],
        input="\n".join(UNKNOWN).encode(),
        capture_output=True,
        check=True,
    )
    (OUT / f"{name}.bin").write_bytes(model.read_bytes())
    (OUT / f"{name}.vec").write_bytes(stem.with_suffix(".vec").read_bytes())
    if command != "supervised":
        (OUT / f"{name}.unknown.vec").write_bytes(unknown.stdout)


def write_floret(corpus: Path, name: str, shortest: int, longest: int) -> None:
    model = floret.train_unsupervised(
        str(corpus), mode="floret", hashCount=2, bucket=20, minn=shortest, maxn=longest, dim=4,
        minCount=1, t=1, thread=1, verbose=0,
    )  # fmt: skip
    model.save_floret_vectors(str(OUT / f"{name}.floret"))
    rows = [" ".join([word, *map(str, model.get_word_vector(word))]) for word in WORDS + UNKNOWN]
    (OUT / f"{name}.vec").write_text("\n".join(rows) + "\n", encoding="utf-8")
    if name == "floret-1-3":
        model.save_model(str(OUT / "floret.bin"))


def write_workbook() -> None:
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active.append(["A small glossary"])
    sheet = book.create_sheet("Pairs")
    sheet.append([None, "My glossary"])
    sheet.append([])
    sheet.append([None, "English", "German", "Score"])
    for pair in [("house", "Haus"), ("street", "Straße"), ("ice cream", "Eis"), (2020, 2020)]:
        sheet.append([None, *pair, 0.5])
    sheet["XFD1048576"] = "a stray cell"
    book.create_sheet("Labels").append(["good", 0.75])
    book.save(OUT / "glossary.xlsx")


def main() -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    write_gensim()
    write_numpy()
    write_workbook()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        corpus, labelled = scratch / "corpus.txt", scratch / "labelled.txt"
        corpus.write_text("\n".join(SENTENCES * 20) + "\n", encoding="utf-8")
        lines = [f"__label__{number} {line}\n" for number, line in enumerate(SENTENCES)]
        labelled.write_text("".join(lines * 20), encoding="utf-8")
        write_fasttext(scratch, "fasttext", "skipgram", corpus, "-bucket 30")
        write_fasttext(scratch, "fasttext-letters", "cbow", corpus, "-bucket 30 -minn 1 -maxn 2")
        write_fasttext(scratch, "fasttext-classifier", "supervised", labelled, "")
        write_floret(corpus, "floret", 2, 3)
        write_floret(corpus, "floret-0-2", 0, 2)
        write_floret(corpus, "floret-1-3", 1, 3)


if __name__ == "__main__":
    main()
