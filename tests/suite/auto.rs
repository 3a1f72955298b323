//! Self-learning, bootstraps, re-ranking and confidence, on the demo's real vectors.

use crate::common::demo::{demo, demo_pairs, demo_space, number, save};
use crate::common::{Scratch, assert_says, precision};
use lexmap::ndarray::{Array1, Array2, Axis, s};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// Words in a disguised copy. With under ten a dimension, a rotation can be fitted even to noise.
const COPIED: usize = 1200;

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
    let pairs = demo_pairs().into_iter().map(|[en, de]| format!("{en}\t{}\n", code(&de)));
    scratch.write("coded.tsv", pairs.collect::<String>());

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
    assert!(auto["calibration"]["precision_after"].is_null());
    assert_eq!(auto["auto"]["held_out"].as_array().unwrap().len(), 0);
}

#[test]
fn built_in_weights_improve_a_bootstrap_and_suit_every_switch() {
    let scratch = demo();
    let config =
        scratch.read("demo.yaml").replace(", split: { test: 0.4 }", ", bootstrap: identical");
    scratch.write("guessed.yaml", config.replace("dictionary: { path:", "dictionary: { test:"));
    let run = "run guessed.yaml --set mapping=whitened";
    let plain = precision(&scratch.results(&format!("{run} --set retrieval=csls")));
    let ranked = |switch| {
        let results = scratch.results(&format!("{run} --set rerank.{switch}"));
        assert_eq!(results["calibration"]["basis"], "built-in weights");
        precision(&results)
    };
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
    for kind in ["unsupervised", "identical", "numerals", "auto"] {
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
fn a_failed_alignment_says_so_and_earns_no_confidence() {
    let scratch = beside_a_copy(|vectors, rng| noise(&vectors, 1.0, rng));
    let pairs = scratch.read("ab.tsv");
    let pairs: Vec<&str> = pairs.split_inclusive('\n').collect();
    scratch.write("seeds.tsv", pairs[..200].concat());
    scratch.write("ab.tsv", pairs[200..].concat());
    // The made-up words are spelled like their answers, which would earn confidence by itself.
    let seeded = "--set mapping=auto --set dictionary.bootstrap= --set dictionary.train=seeds.tsv \
                  --set rerank.spelling=false";
    for start in ["", "--set mapping=auto", seeded] {
        let warned = scratch.ok(&format!("run ab.yaml {start} --out failed")).err;
        assert_says(&warned, &["probably failed"]);
        let induced = scratch.ok("induce failed --precision 0.5");
        assert_eq!(induced.out.lines().count(), 1, "{start}");
        assert_says(&induced.err, &["kept 0 pairs", "probably failed"]);
    }
}

#[test]
fn on_poor_vectors_held_out_seeds_foretell_the_test() {
    let scratch = demo();
    let (words, vectors) = demo_space("de");
    let noisy = noise(&vectors, 2.5, &mut ChaCha8Rng::seed_from_u64(2)) + &vectors;
    save(&scratch, "noisy.bin", words, noisy);
    // A fifth of the words would be too few to measure calibration on.
    let results = scratch
        .results("run demo.yaml --set target.path=noisy.bin --set dictionary.split.test=0.5");
    let (held_out, test) = (number(&results, "/calibration/precision_after"), precision(&results));
    // Each fold lacks some of the seeds, so they may understate the run more than overstate it.
    assert!(test < 0.7 && (-0.1..0.04).contains(&(held_out - test)), "{held_out} {test}");
    let error = number(&results, "/test/confidence/expected_calibration_error");
    assert!(error < 0.08, "{error}");
}

#[test]
fn on_very_poor_vectors_auto_holds_the_map_close_to_a_rotation() {
    let scratch = demo();
    let (words, vectors) = demo_space("de");
    let noisy = noise(&vectors, 3.5, &mut ChaCha8Rng::seed_from_u64(2)) + &vectors;
    save(&scratch, "noisy.bin", words, noisy);
    let run = "run demo.yaml --set target.path=noisy.bin --set dictionary.size=300";
    let auto = scratch.results(run);
    assert_says(&auto["auto"]["reasons"].to_string(), &["the vectors are poor"]);
    let free = "--set mapping=contrastive --set self_learning.rounds=3 --set rerank=true";
    let free = scratch.results(&format!("{run} {free}"));
    assert!(
        precision(&auto) > precision(&free) + 0.02,
        "{} {}",
        precision(&auto),
        precision(&free)
    );
    assert!(number(&auto, "/test/confidence/expected_calibration_error") < 0.08);
}

#[test]
fn a_run_that_evidence_carries_is_no_failure_whatever_its_map() {
    let scratch = demo();
    let (words, vectors) = demo_space("de");
    save(&scratch, "noise.bin", words, noise(&vectors, 1.0, &mut ChaCha8Rng::seed_from_u64(3)));
    let pairs = demo_pairs();
    // Like an aligner's, the table is wrong for every third word.
    let row = |n: usize| {
        format!("{}\t{}\n", pairs[n][0], pairs[if n.is_multiple_of(3) { n / 2 } else { n }][1])
    };
    scratch.write("table.tsv", (0..pairs.len()).map(row).collect::<String>());
    let run = "run demo.yaml --set target.path=noise.bin --set dictionary.size=300";
    let has_failed = |results: &serde_json::Value| results.to_string().contains("probably failed");
    assert!(has_failed(&scratch.results(run)));

    let helped =
        scratch.results(&format!("{run} --set rerank.evidence=[{{\"pairs\":\"table.tsv\"}}]"));
    assert!(number(&helped, "/calibration/precision_before") < 0.05 && precision(&helped) > 0.4);
    assert!(!has_failed(&helped));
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

#[test]
fn bootstrap_auto_passes_over_identical_words_that_mislead() {
    let scratch = beside_a_copy(|vectors, rng| noise(&vectors, 0.2, rng) + vectors);
    // Every word of one side is now on the other too, with another word's vector.
    let [a, b] = ["a.bin", "b.bin"].map(|name| {
        lexmap::Embeddings::read(scratch.path(name), &Default::default(), &lexmap::Silent).unwrap()
    });
    let renamed: Vec<String> = a.words().map(String::from).collect();
    let pairs =
        b.words().zip(&renamed).map(|(old, new)| format!("{}\t{new}\n", old.replace('b', "a")));
    scratch.write("ab.tsv", pairs.collect::<String>());
    save(&scratch, "b.bin", renamed, b.vectors().to_owned());
    let results = scratch.results("run ab.yaml --set dictionary.bootstrap=auto");
    let starts = results["bootstrap"].as_array().unwrap();
    let chosen: Vec<_> = starts.iter().filter(|start| start["chosen"] == true).collect();
    assert_eq!([&starts[0]["kind"], &chosen[0]["kind"]], ["identical", "unsupervised"]);
    assert!(precision(&results) > 0.98, "{}", precision(&results));
}

#[test]
fn a_list_without_the_obvious_pairs_does_not_teach_that_they_are_wrong() {
    let scratch = demo();
    let (obvious, others): (Vec<_>, Vec<_>) =
        demo_pairs().into_iter().partition(|[en, de]| en == de);
    let others = others.iter().filter(|pair| obvious.iter().all(|same| same[0] != pair[0]));
    let text = |pairs: &mut dyn Iterator<Item = &[String; 2]>| -> String {
        pairs.map(|[en, de]| format!("{en}\t{de}\n")).collect()
    };
    scratch.write("others.tsv", text(&mut others.take(600)));
    scratch.write("obvious.tsv", text(&mut obvious.iter()));
    let results = scratch.results("run demo.yaml --set dictionary.path=others.tsv --set dictionary.split= --set dictionary.test=obvious.tsv");
    assert!(number(&results, "/test/covered") > 30.0);
    assert!(precision(&results) > 0.75, "{}", precision(&results));
}

#[test]
fn confidence_falls_and_a_warning_comes_when_the_answers_are_cut_off() {
    let scratch = demo();
    let run = "run demo.yaml --set mapping=whitened --set rerank=true --set source.max_words=3000";
    let mean_confidence = |targets: usize| {
        let warned = scratch.ok(&format!("{run} --set target.max_words={targets} --out cut")).err;
        let found = scratch.ok("induce cut --words 3000").out;
        let column =
            found.lines().next().unwrap().split('\t').position(|name| name == "confidence");
        let last = found.lines().rev().take(500).map(|row| row.split('\t').nth(column.unwrap()));
        let mean = last.map(|cell| cell.unwrap().parse::<f64>().unwrap()).sum::<f64>() / 500.0;
        (mean, warned.contains("past `target.max_words`"))
    };
    let (whole, cut) = (mean_confidence(6000), mean_confidence(700));
    assert!(cut.0 < whole.0 / 2.0, "{cut:?} {whole:?}");
    assert_eq!((whole.1, cut.1), (false, true));
}

#[test]
fn a_frequency_list_restores_the_order_of_a_sorted_file() {
    let scratch = demo();
    let (words, vectors) = demo_space("de");
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.sort_by_key(|&row| &words[row]);
    let sorted = order.iter().map(|&row| words[row].clone()).collect();
    save(&scratch, "sorted.bin", sorted, vectors.select(Axis(0), &order));
    let run = "run demo.yaml --set mapping=whitened --set self_learning.rounds=1";
    let expected = scratch.results(&format!("{run} --out plain"));
    let counts = |line: fn(&str, usize) -> String| -> String {
        order.iter().map(|&row| line(&words[row], 90_000 - 7 * row)).collect()
    };
    let lists = [
        format!("word\tcount\n{}", counts(|word, count| format!("{word}\t{count}\n"))),
        counts(|word, count| format!("{count:7} {word}\n")),
        words.join("\n"),
    ];
    for list in lists {
        scratch.write("counts.txt", list);
        let sorted = "--set target.path=sorted.bin --set target.frequencies=counts.txt";
        let results = scratch.results(&format!("{run} {sorted} --out sorted"));
        assert_eq!(results["test"], expected["test"]);
        assert!(results["inputs"]["target.frequencies"]["hash"].is_string());
    }
    // The model keeps the order, so the list is not needed again.
    std::fs::remove_file(scratch.path("counts.txt")).unwrap();
    let translate = |run| scratch.ok(&format!("translate {run} house water --no-confidence")).out;
    assert_eq!(translate("sorted"), translate("plain"));
}
