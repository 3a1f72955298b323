//! Saved re-rankers were trained on the features of their release, so those must never change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lexmap_core::progress::Silent;
use lexmap_learn::rerank::Extractor;
use lexmap_learn::space::{Mapped, Queries, Query, Side, Space};
use lexmap_search::Retriever;
use lexmap_testing::assert_close;
use lexmap_vectors::{Embeddings, Naming, ReadOptions};
use ndarray::{Array2, Axis};

use crate::{SavedRun, TranslateOptions, Vectors, translate};
use lexmap_model::Model;

/// More than the longest cut-off of any feature.
const WORDS: usize = 52_000;
const DIMENSION: usize = 12;
/// Seeds, cognates, loans, capitals and numbers, on both sides of each cut-off.
const ASKED: [usize; 10] = [0, 7, 301, 1503, 4444, 19_999, 24_990, 30_008, 49_998, 51_999];

/// Each saved model, with the number of its features.
const RELEASED: [(&str, usize); 4] = [
    ("reranker-1/trained", 60),
    ("reranker-1/built-in", 60),
    ("reranker-2/trained", 121),
    ("reranker-2/built-in", 107),
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

/// From -1 to 1, by integer arithmetic alone, so that no library's version can change it.
fn noise(stream: u64, row: usize, column: usize) -> f32 {
    let mut state = stream << 40 | (row * DIMENSION + column) as u64;
    for _ in 0..3 {
        state = (state ^ state >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
    }
    (state >> 54) as f32 / 512.0 - 1.0
}

fn syllables(mut number: usize, alphabet: &str) -> String {
    let letters: Vec<char> = alphabet.chars().collect();
    let mut word = String::new();
    for _ in 0..3 {
        word.extend([letters[number % 10], letters[10 + number / 10 % 4]]);
        number /= 40;
    }
    word
}

/// The English and the Russian word for a meaning.
fn words(meaning: usize) -> [String; 2] {
    let number = meaning * 7919 % 64_000;
    let english = syllables(number, "bdklmnprstaeio") + ["", "s", "ing"][meaning % 3];
    let cognate = syllables(number, "бдклмнпрстаеио") + ["", "ы", "ние"][meaning % 3];
    let native = syllables(number, "вгжзфхцчшщуыюя") + ["", "и", "ть"][meaning % 3];
    match meaning % 20 {
        0..=6 => [english, cognate],
        7 => [english.clone(), english],
        8 => [english.to_uppercase(), cognate.to_uppercase()],
        9 => [format!("{english}-{}", meaning % 7), native],
        _ => [english, native],
    }
}

/// Russian has the meanings in a slightly different order, with its axes turned and noise added.
fn space(side: Side) -> Embeddings {
    let meaning = |row: usize| if side == Side::Source { row } else { row ^ 21 };
    let value = |(row, column)| match side {
        Side::Source => noise(0, row, column),
        Side::Target => {
            noise(0, meaning(row), (column + 5) % DIMENSION) + noise(1, row, column) * 0.375
        }
    };
    let words = (0..WORDS).map(|row| words(meaning(row))[side as usize].clone()).collect();
    Embeddings::new(words, Array2::from_shape_fn((WORDS, DIMENSION), value)).unwrap()
}

/// The features of every candidate of the asked words, and of a word that has no row.
fn features(model: Model) -> Array2<f32> {
    let [source, target] =
        [(Side::Source, &model.source), (Side::Target, &model.target)].map(|(side, saved)| {
            let raw = space(side);
            let vectors = saved.transform.apply(raw.vectors.to_owned()).unwrap().into();
            let space = Space { vocabulary: raw.vocabulary, vectors };
            Mapped::of(space, &Default::default()).unwrap()
        });
    let rows: Vec<u32> = ASKED.iter().chain(&[100]).map(|&row| row as u32).collect();
    let mut queries = Queries::of_mapped(&source, &rows);
    queries.words[ASKED.len()] = Query { word: "Unlisted".into(), row: None, place: ASKED.len() };
    let features = &model.reranker.unwrap().features;
    let mut retriever =
        Retriever::new(model.recipe.retrieval(), source.vectors.clone(), target.vectors.clone());
    let mut extractor = Extractor::new(features, &source, &target).unwrap();
    let (_, lists) = extractor.extract(&queries, &mut retriever, &Silent).unwrap();
    ndarray::concatenate(Axis(0), &lists.iter().map(|list| list.view()).collect::<Vec<_>>())
        .unwrap()
}

fn model(run: &str) -> Model {
    Model::read(&fixture(run).join("model.safetensors")).unwrap().0
}

#[test]
fn stored_tables_give_the_features_that_learning_them_again_gives() {
    let mut saved = model("reranker-1/trained");
    let mut reranker = Arc::into_inner(saved.reranker.take().unwrap()).unwrap();
    let spaces = [Side::Source, Side::Target].map(space);
    reranker.features = reranker.features.with_tables(spaces.each_ref().map(|s| &*s.vocabulary));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Model { reranker: Some(reranker.into()), ..saved }.to_bytes().unwrap())
        .unwrap();
    let (reread, _) = Model::read(file.path()).unwrap();
    assert!(reread.reranker.as_ref().unwrap().features.groups[3].tables.is_some());
    assert_eq!(features(reread), features(model("reranker-1/trained")));
}

#[test]
fn the_features_are_those_of_the_release() {
    for (run, columns) in RELEASED {
        let mut options = ReadOptions::default();
        options.naming = Naming::Numbers;
        let pinned = Embeddings::read(fixture(run).join("features.npy"), &options, &Silent);
        let pinned = pinned.unwrap().vectors.to_owned();
        assert_eq!(pinned.ncols(), columns);
        assert_close(&features(model(run)), &pinned, 1e-4);
    }
}

#[test]
fn every_rank_has_the_word_and_the_confidence_of_the_release() {
    for (name, _) in RELEASED {
        let mut run = SavedRun::open(&fixture(name)).unwrap();
        for side in [Side::Source, Side::Target] {
            run.set_vectors(side, Vectors::Memory(space(side)));
        }
        let asked = ASKED.map(|meaning| words(meaning)[0].clone());
        let options = TranslateOptions { k: 45, ..TranslateOptions::default() };
        let found =
            translate(&mut run, &asked.each_ref().map(String::as_str), &options, &Silent).unwrap();
        let pinned = std::fs::read_to_string(fixture(name).join("candidates.tsv")).unwrap();
        let pairs: Vec<_> = found.iter().flat_map(|word| &word.candidates).collect();
        assert_eq!(pairs.len(), pinned.lines().count());
        for (pair, line) in pairs.into_iter().zip(pinned.lines()) {
            let cells: Vec<&str> = line.split('\t').collect();
            assert_eq!([&pair.source, &pair.target], cells[..2]);
            let ratio = pair.confidence.unwrap() / cells[2].parse::<f32>().unwrap();
            assert!((ratio - 1.0).abs() < 1e-3, "{pair:?} {line}");
        }
    }
}
