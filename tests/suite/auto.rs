//! Self-learning, bootstraps, re-ranking and confidence, on the demo's real vectors.

use std::path::Path;

use crate::common::{Scratch, assert_says, precision};
use lexmap::ndarray::{Array1, Array2, Axis, s};
use lexmap::{Embeddings, ReadOptions, Silent};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data");
/// Words in a disguised copy. With under ten a dimension, a rotation can be fitted even to noise.
const COPIED: usize = 1200;

fn demo_space(language: &str) -> (Vec<String>, Array2<f32>) {
    let path = Path::new(DATA).join(format!("{language}.vec.gz"));
    let space = Embeddings::read(path, &ReadOptions::default(), &Silent).unwrap();
    (space.words().map(String::from).collect(), space.vectors().to_owned())
}

fn save(scratch: &Scratch, name: &str, words: Vec<String>, vectors: Array2<f32>) {
    Embeddings::new(words, vectors).unwrap().write(scratch.path(name)).unwrap();
}

/// The demo, cut down to be quick. The two sides differ in dimension.
fn demo() -> Scratch {
    let scratch = Scratch::new();
    let config = format!(
        "source: {{ path: {DATA}/en.vec.gz, max_words: 1500, normalize: [unit, pca: 80, unit] }}\n\
         target: {{ path: {DATA}/de.vec.gz, max_words: 2000, normalize: [unit, pca: 64, unit] }}\n\
         dictionary: {{ path: {DATA}/en-de.tsv, split: {{ test: 0.4 }} }}\n\
         mapping: auto\n"
    );
    scratch.write("demo.yaml", config);
    scratch
}

fn number(results: &Value, pointer: &str) -> f64 {
    results.pointer(pointer).and_then(Value::as_f64).unwrap()
}

#[test]
fn auto_beats_the_plain_maps_and_knows_when_it_is_right() {
    let scratch = demo();
    let plain = scratch.results("run demo.yaml --set mapping=whitened --set retrieval=csls");
    let auto = scratch.results("run demo.yaml --threads 2 --out two");
    assert!(
        precision(&auto) > precision(&plain) + 0.04,
        "{} {}",
        precision(&auto),
        precision(&plain)
    );
    assert!(number(&auto, "/test/confidence/expected_calibration_error") < 0.08);
    assert!((number(&auto, "/test/confidence/cuts/1/precision") - 0.9).abs() < 0.06);
    assert_eq!(auto["auto"]["held_out"].as_array().unwrap().len(), 3);

    scratch.ok("run demo.yaml --threads 1 --out one");
    assert_eq!(scratch.read("one/results.json"), scratch.read("two/results.json"));
    assert_eq!(scratch.bytes("one/model.safetensors"), scratch.bytes("two/model.safetensors"));
}

#[test]
fn confidence_alone_leaves_the_order_as_it_was() {
    let scratch = demo();
    let plain = scratch.results("run demo.yaml --set mapping=ridge");
    let judged = scratch.results("run demo.yaml --set mapping=ridge --set confidence=true");
    assert_eq!(plain["test"]["precision_at"], judged["test"]["precision_at"]);
    assert!(plain["test"]["confidence"].is_null());
    assert!(number(&judged, "/test/confidence/expected_calibration_error") < 0.08);
}

#[test]
fn reranking_does_no_harm_where_spelling_and_order_say_nothing() {
    let scratch = demo();
    let (words, vectors) = demo_space("de");
    let mut order: Vec<usize> = (0..2000).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let code = |word: &str| blake3::hash(word.as_bytes()).to_hex()[..8].to_owned();
    let coded = order.iter().map(|&row| code(&words[row])).collect();
    save(&scratch, "coded.bin", coded, vectors.select(Axis(0), &order));
    let pairs = std::fs::read_to_string(Path::new(DATA).join("en-de.tsv")).unwrap();
    let pairs = pairs.lines().filter_map(|line| line.split_once('\t'));
    scratch.write(
        "coded.tsv",
        pairs.map(|(en, de)| format!("{en}\t{}\n", code(de))).collect::<String>(),
    );

    let run = "run demo.yaml --set target.path=coded.bin --set dictionary.path=coded.tsv";
    let with = scratch.results(run);
    let without =
        scratch.results(&format!("{run} --set rerank.spelling=false --set rerank.frequency=false"));
    assert!(
        precision(&with) > precision(&without) - 0.025,
        "{} {}",
        precision(&with),
        precision(&without)
    );
    assert_eq!(
        [&with["calibration"]["spelling"], &without["calibration"]["spelling"]],
        [true, false]
    );
    assert_eq!(without["calibration"]["frequency"], false);
}

#[test]
fn auto_grows_a_dictionary_from_25_words() {
    let scratch = demo();
    let run = "run demo.yaml --set dictionary.size=25";
    let plain = scratch.results(&format!("{run} --set mapping=procrustes"));
    let auto = scratch.results(run);
    assert!(
        precision(&auto) > precision(&plain) + 0.25,
        "{} {}",
        precision(&auto),
        precision(&plain)
    );
    assert_eq!(auto["calibration"]["basis"], "built-in weights");
    assert_eq!(auto["self_learning"]["probably_failed"], false);
}

#[test]
fn built_in_weights_improve_a_bootstrap_and_suit_every_switch() {
    let scratch = demo();
    let run =
        "run demo.yaml --set dictionary.size=25 --set mapping=whitened --set self_learning=true";
    let plain = precision(&scratch.results(&format!("{run} --set retrieval=csls")));
    let ranked = |switch| precision(&scratch.results(&format!("{run} --set rerank.{switch}")));
    assert!(ranked("enabled=true") > plain, "{plain}");
    for switch in ["spelling=false", "frequency=false"] {
        assert!(ranked(switch) > plain - 0.03, "{switch}");
    }
}

/// English words beside what `disguise` makes of their vectors, shuffled and renamed, but for
/// every 20th, which becomes a numeral on both sides.
fn beside_a_copy(disguise: impl Fn(Array2<f32>, &mut ChaCha8Rng) -> Array2<f32>) -> Scratch {
    let (scratch, mut rng) = (Scratch::new(), ChaCha8Rng::seed_from_u64(1));
    let vectors = demo_space("en").1.slice_move(s![..COPIED, ..60]);
    let name =
        |side: &str, row: usize| format!("{}{row}", if row.is_multiple_of(20) { "" } else { side });
    let mut order: Vec<usize> = (0..COPIED).collect();
    order.shuffle(&mut rng);
    let copy = disguise(vectors.select(Axis(0), &order), &mut rng);
    save(&scratch, "a.bin", (0..COPIED).map(|row| name("a", row)).collect(), vectors);
    save(&scratch, "b.bin", order.iter().map(|&row| name("b", row)).collect(), copy);
    let pairs = (0..COPIED).map(|row| format!("{}\t{}\n", name("a", row), name("b", row)));
    scratch.write("ab.tsv", pairs.collect::<String>());
    let dictionary = "{ bootstrap: unsupervised, test: ab.tsv }";
    scratch.write(
        "ab.yaml",
        format!("source: a.bin\ntarget: b.bin\ndictionary: {dictionary}\nmapping: procrustes\n"),
    );
    scratch
}

fn noise(like: &Array2<f32>, share: f32, rng: &mut ChaCha8Rng) -> Array2<f32> {
    let size = share * like.std(0.0) * 3f32.sqrt();
    like.mapv(|_| rng.random_range(-size..size))
}

#[test]
fn every_bootstrap_recovers_a_rotated_shuffled_noisy_copy() {
    let scratch = beside_a_copy(|mut vectors, rng| {
        // An even number of reflections is a rotation.
        for _ in 0..60 {
            let normal = Array1::from_shape_simple_fn(60, || rng.random_range(-1.0f32..1.0));
            let along = vectors.dot(&normal) * 2.0 / normal.dot(&normal);
            vectors -= &(along.insert_axis(Axis(1)) * &normal);
        }
        noise(&vectors, 0.2, rng) + vectors
    });
    for kind in ["unsupervised", "identical", "numerals"] {
        let results = scratch.results(&format!("run ab.yaml --set dictionary.bootstrap={kind}"));
        assert!(precision(&results) > 0.98, "{kind}: {}", precision(&results));
        assert_eq!(results["self_learning"]["probably_failed"], false);
    }
}

#[test]
fn built_in_weights_do_no_harm_within_one_language() {
    let scratch = Scratch::new();
    let (mut words, vectors) = demo_space("en");
    words.truncate(COPIED);
    let vectors = vectors.slice_move(s![..COPIED, ..60]);
    let noisy = noise(&vectors, 1.0, &mut ChaCha8Rng::seed_from_u64(1)) + &vectors;
    scratch
        .write("ab.tsv", words.iter().map(|word| format!("{word}\t{word}\n")).collect::<String>());
    save(&scratch, "a.bin", words.clone(), vectors);
    save(&scratch, "b.bin", words, noisy);
    let dictionary = "dictionary: { bootstrap: identical, test: ab.tsv }";
    scratch
        .write("ab.yaml", format!("source: a.bin\ntarget: b.bin\n{dictionary}\nmapping: auto\n"));
    let plain = precision(&scratch.results("run ab.yaml --set rerank=false"));
    assert!(precision(&scratch.results("run ab.yaml")) >= plain, "{plain}");
}

#[test]
fn a_failed_alignment_says_so() {
    let scratch = beside_a_copy(|vectors, rng| noise(&vectors, 1.0, rng));
    assert_says(&scratch.ok("run ab.yaml").err, &["probably failed"]);
}

#[test]
fn a_bootstrap_with_nothing_to_start_from_names_the_remedy() {
    let scratch = Scratch::new();
    scratch.write(
        "none.yaml",
        "source: en.vec\ntarget: de.vec\ndictionary: { bootstrap: numerals }\n",
    );
    scratch.fails("run none.yaml", &["no numeral in common", "unsupervised"]);
}

#[test]
fn a_bootstrap_keeps_the_users_own_pairs_as_seeds() {
    let scratch = beside_a_copy(|vectors, _| vectors);
    scratch.write("own.tsv", "a1\tb1\n");
    scratch.ok(
        "run ab.yaml --set dictionary.bootstrap=numerals --set dictionary.train=own.tsv --out own",
    );
    let induced = scratch.ok("induce own --words 2").out;
    let sources: Vec<_> =
        induced.lines().skip(1).filter_map(|row| row.split('\t').next()).collect();
    assert_eq!(sources, ["0", "a2"]);
}
