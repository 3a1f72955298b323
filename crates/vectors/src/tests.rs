use std::fs;
use std::path::{Path, PathBuf};

use lexmap_core::progress::Silent;
use ndarray::array;
use tempfile::TempDir;

use super::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/formats").join(name)
}

fn read(name: &str, options: &ReadOptions) -> Embeddings {
    Embeddings::read(fixture(name), options, &Silent).unwrap()
}

fn cased() -> Embeddings {
    let words = ["Haus", "haus", "new york", "null"].map(String::from).to_vec();
    Embeddings::new(words, array![[3.0, 4.0], [0.0, 1.0], [0.126, -2.0], [0.0, 0.0]]).unwrap()
}

#[test]
fn unknown_words_get_the_vectors_that_fasttext_and_floret_give() {
    let cases = [
        ("fasttext.bin", "fasttext.unknown.vec", None),
        ("fasttext-letters.bin", "fasttext-letters.unknown.vec", None),
        ("floret.floret", "floret.vec", Some(fixture("words.txt"))),
        ("floret-0-2.floret", "floret-0-2.vec", Some(fixture("words.txt"))),
        ("floret-1-3.floret", "floret-1-3.vec", Some(fixture("words.txt"))),
    ];
    for (model, printed, words) in cases {
        let options = ReadOptions { words, ..ReadOptions::default() };
        assert!(read(model, &options).subwords.is_none());
        let subwords = read(model, &ReadOptions { subwords: true, ..options }).subwords.unwrap();
        let printed = read(printed, &ReadOptions::default());
        for (word, expected) in printed.words().zip(printed.vectors.rows()) {
            let vector = subwords.vector(word).unwrap_or(vec![0.0; 4]);
            let close = vector.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
            assert!(close, "{model}, {word}: {vector:?} is not {expected}");
        }
        assert_eq!(subwords.vector(""), None);
    }
}

#[test]
fn a_finalfusion_file_keeps_the_ngrams_of_its_model() {
    use finalfusion::io::WriteEmbeddings;
    use finalfusion::prelude::{Embeddings as Model, ReadFastText};

    let mut file = tempfile::NamedTempFile::new().unwrap();
    let model = Model::read_fasttext(&mut &fs::read(fixture("fasttext.bin")).unwrap()[..]);
    model.unwrap().write_embeddings(&mut file).unwrap();
    let options = ReadOptions { subwords: true, ..ReadOptions::default() };
    let converted = Embeddings::read(file.path(), &options, &Silent).unwrap().subwords.unwrap();
    let original = read("fasttext.bin", &options).subwords.unwrap();
    assert_eq!(converted.vector("größer").unwrap(), original.vector("größer").unwrap());
}

#[test]
fn the_hash_covers_the_whole_file_however_little_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text: String = (0..600_000).map(|row| format!("w{row} 1 2\n")).collect();
    fs::write(&file, &text).unwrap();
    let options = ReadOptions { max_words: Some(1), ..ReadOptions::default() };
    let space = Embeddings::read(&file, &options, &Silent).unwrap();
    assert_eq!(space.origin.hash, Some(format!("blake3:{}", blake3::hash(text.as_bytes()))));
    assert!(space.vectors.is_unique() && space.vectors.is_standard_layout());
}

#[test]
fn the_hash_of_a_space_in_memory_follows_its_content() {
    let hash = |word: &str, value: f32| {
        Embeddings::new(vec![word.to_owned()], array![[value]]).unwrap().origin.hash.unwrap()
    };
    assert_eq!(hash("a", 1.0), hash("a", 1.0));
    assert_ne!(hash("a", 1.0), hash("b", 1.0));
    assert_ne!(hash("a", 1.0), hash("a", 2.0));
}

#[test]
fn select_folds_before_it_counts() {
    let selected = cased().select(Some(2), true).unwrap();
    assert_eq!(selected.words().collect::<Vec<_>>(), ["haus", "new york"]);
    assert_eq!(selected.vectors, array![[3.0, 4.0], [0.126, -2.0]]);
}

#[test]
fn a_description_has_sizes_norms_and_oddities() {
    let description = cased().describe();
    let norms = description.norms.as_ref().unwrap();
    assert_eq!((description.words, description.dimension, norms.min, norms.max), (4, 2, 0.0, 5.0));
    let text = description.to_string();
    for part in
        ["with capitals: 1 (\"Haus\")", "with spaces: 1", "all-zero", "\"haus\" \"new york\""]
    {
        assert!(text.contains(part), "{text} lacks {part}");
    }
    let input = lexmap_io::input::Input::open(&fixture("floret.floret")).unwrap();
    let table = Embeddings::inspect(input, &ReadOptions::default(), &Silent);
    let table = table.unwrap();
    assert_eq!((table.format.as_str(), table.words, table.ngrams), ("floret", 0, Some(20)));
}

#[test]
fn write_options_choose_the_format_and_the_decimals() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out.bin");
    let write = |format, decimals| {
        cased().select(Some(3), false).unwrap().write_with(
            &lexmap_io::output::Output::new(&path, Vec::new()).unwrap(),
            &WriteOptions { format, decimals },
            &Silent,
        )
    };
    write(Some(Format::Glove), Some(2)).unwrap();
    let expected = "Haus 3.00 4.00\nhaus 0.00 1.00\nnew york 0.13 -2.00\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    assert!(write(None, Some(2)).unwrap_err().to_string().contains("is for text"));
    assert!(write(Some(Format::Fasttext), None).unwrap_err().to_string().contains("not written"));
}
