//! `rerank.evidence`, on the demo's real vectors.

use lexmap::ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::common::demo::{demo, demo_pairs, demo_space, save};
use crate::common::{Scratch, assert_says, precision};

const RUN: &str = "run demo.yaml --set mapping=whitened";

/// The demo, with `evidence` under `rerank`.
fn with(evidence: &str) -> Scratch {
    let scratch = demo();
    let config = format!("{}rerank: {{ evidence: [{evidence}] }}\n", scratch.read("demo.yaml"));
    scratch.write("demo.yaml", config);
    scratch
}

fn without_evidence() -> f64 {
    precision(&with("").results(RUN))
}

/// Three random translations of each word, and for a `share` of the words the right one too.
fn table(share: f64) -> String {
    let (mut rng, german) = (ChaCha8Rng::seed_from_u64(3), demo_space("de").0);
    let mut text = String::new();
    for [en, de] in demo_pairs() {
        for _ in 0..3 {
            let wrong = &german[rng.random_range(0..2000)];
            text += &format!("{en}\t{wrong}\t{}\n", rng.random_range(0.0..0.6));
        }
        if rng.random_bool(share) {
            text += &format!("{en}\t{de}\t{}\n", rng.random_range(0.3..1.0));
        }
    }
    text
}

#[test]
fn a_table_helps_as_far_as_it_is_right_and_noise_does_no_harm() {
    let (scratch, alone) = (with("{ pairs: table.tsv }"), without_evidence());
    scratch.write("table.tsv", table(0.0));
    let noise = scratch.results(RUN);
    assert!(precision(&noise) > alone - 0.015, "{} {alone}", precision(&noise));
    scratch.write("table.tsv", table(0.7));
    let helped = scratch.results(&format!("{RUN} --out helped"));
    assert!(precision(&helped) > alone + 0.06, "{} {alone}", precision(&helped));
    assert!(helped["inputs"]["rerank.evidence.0.pairs"]["hash"].is_string());
    assert_ne!(noise["signature"], helped["signature"]);

    // The model holds the evidence, for both directions.
    let translate = |more: &str| scratch.ok(&format!("translate helped --map-only {more}")).out;
    let before = [translate("house water"), translate("--reverse haus")];
    std::fs::remove_file(scratch.path("table.tsv")).unwrap();
    std::fs::remove_dir_all(scratch.path("cache")).unwrap();
    assert_eq!([translate("house water"), translate("--reverse haus")], before);
}

#[test]
fn a_table_counts_with_too_few_seeds_to_hold_out() {
    let (scratch, run) = (with("{ pairs: table.tsv }"), "run demo.yaml --set dictionary.size=30");
    let alone = precision(&with("").results(run));
    for (share, least_gain) in [(0.0, -0.015), (0.7, 0.04)] {
        scratch.write("table.tsv", table(share));
        let helped = precision(&scratch.results(run));
        assert!(helped > alone + least_gain, "{share}: {helped} {alone}");
    }
}

#[test]
fn a_table_that_knows_only_the_seeds_answers_does_no_harm() {
    let scratch = with("{ pairs: table.tsv }");
    let (pairs, mut seen) = (demo_pairs(), std::collections::HashSet::new());
    let firsts = pairs.iter().map(|pair| &pair[0]).filter(|word| seen.insert(*word));
    let seeds: std::collections::HashSet<_> = firsts.step_by(2).collect();
    let part = |train: bool, end: &str| -> String {
        let pairs = pairs.iter().filter(|pair| seeds.contains(&pair[0]) == train);
        pairs.map(|[en, de]| format!("{en}\t{de}{end}\n")).collect()
    };
    scratch.write("train.tsv", part(true, ""));
    scratch.write("test.tsv", part(false, ""));
    scratch.write("table.tsv", table(0.0) + &part(true, "\t0.9"));
    let run = format!(
        "{RUN} --set dictionary.path= --set dictionary.split= --set dictionary.train=train.tsv \
         --set dictionary.test=test.tsv"
    );
    let alone = precision(&scratch.results(&format!("{run} --set rerank.evidence=[]")));
    assert_says(&scratch.ok(&run).err, &["knows the seeds better"]);
    let with_table = precision(&scratch.json("runs/demo/results.json"));
    assert!(with_table > alone - 0.015, "{with_table} {alone}");
}

#[test]
fn vectors_of_some_of_the_words_help() {
    let scratch = with("{ source: en.bin, target: de.bin }");
    let (mut rng, mut pairs) = (ChaCha8Rng::seed_from_u64(4), demo_pairs());
    for side in 0..2 {
        let mut seen = std::collections::HashSet::new();
        pairs.retain(|pair| seen.insert(pair[side].clone()));
    }
    pairs.retain(|_| rng.random_bool(0.8));
    // Wider than what the model keeps.
    let shared = Array2::from_shape_simple_fn((pairs.len(), 300), || rng.random_range(-1.0..1.0));
    for (side, name) in ["en.bin", "de.bin"].into_iter().enumerate() {
        let words = pairs.iter().map(|pair| pair[side].clone()).collect();
        save(&scratch, name, words, shared.mapv(|value| value + rng.random_range(-2.0..2.0)));
    }
    let (helped, alone) = (precision(&scratch.results(RUN)), without_evidence());
    assert!(helped > alone + 0.06, "{helped} {alone}");
    assert_says(&scratch.ok("translate runs/demo house --map-only").out, &["haus"]);
}

#[test]
fn a_table_of_the_seeds_themselves_is_named_and_left_out() {
    let run = "run exp.yaml --set rerank=true";
    let scratch = Scratch::new();
    let alone = scratch.results(run);
    scratch.config("rerank: { evidence: [{ pairs: train.tsv }] }\n");
    assert_says(&scratch.ok(run).err, &["train.tsv", "the seeds' own answers and little else"]);
    assert_eq!(scratch.json("runs/exp/results.json")["test"], alone["test"]);
}

#[test]
fn evidence_that_cannot_be_used_names_its_file_and_the_remedy() {
    let scratch = Scratch::new();
    scratch.write("turned.tsv", "de1\ten1\t0.5\nde2\ten2\t0.5\n");
    scratch.write("other.tsv", "chat\tgato\t0.5\nchien\tperro\t0.5\n");
    scratch.write("narrow.vec", crate::common::space("de", 8, 0, 0.0));
    for (evidence, phrases) in [
        ("{ pairs: turned.tsv }", ["turned.tsv", "other way round"]),
        ("{ pairs: other.tsv }", ["other.tsv", "check its languages"]),
        ("{ pairs: absent.tsv }", ["absent.tsv", "rerank.evidence"]),
        ("{ source: en.vec }", ["exp.yaml:4", "both `source` and `target`"]),
        ("{ source: en.vec, target: narrow.vec }", ["narrow.vec", "8 dimensions"]),
        ("{ source: de.vec, target: en.vec }", ["de.vec", "no words with the source"]),
    ] {
        scratch.config(&format!("rerank: {{ evidence: [{evidence}] }}\n"));
        scratch.fails("run exp.yaml", &phrases);
    }
}
