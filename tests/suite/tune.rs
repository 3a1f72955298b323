//! Tuning chooses on held-out training or dev words, never on the test words.

use crate::common::*;
use serde_json::{Value, json};

fn tried(results: &Value, key: &str) -> Value {
    let trials = results["tuning"]["trials"].as_array().unwrap();
    trials.iter().map(|trial| trial["settings"][key].clone()).collect()
}

#[test]
fn the_winner_is_refitted_and_each_trial_scores_as_its_own_run_would() {
    let scratch = Scratch::new();
    scratch.config("mapping: plsr\ntune: { mapping.components: [2, 12, 5] }");
    let tuned = scratch.results("run exp.yaml --set dictionary.dev=dev.tsv");
    assert_eq!(tuned["tuning"]["best"], json!({ "mapping.components": 12 }));
    assert_eq!(tuned["tuning"]["scored_on"], "dev");
    for (trial, components) in [2, 12, 5].into_iter().enumerate() {
        let plain = scratch.results(&format!(
            "run exp.yaml --set tune= --set dictionary.dev=dev.tsv \
             --set mapping.components={components}"
        ));
        let score = tuned["tuning"]["trials"][trial]["score"].as_f64().unwrap();
        assert!((score - plain["dev"]["precision_at"]["1"].as_f64().unwrap()).abs() < 1e-12);
        assert_eq!(plain["test"] == tuned["test"], components == 12);
    }
}

#[test]
fn replacing_the_test_dictionary_changes_neither_settings_nor_model() {
    let scratch = Scratch::new();
    let tuned =
        "mapping: ridge\nconfidence: true\ntune:\n  mapping.lambda: [0.1, 10, 1000]\n  folds: 2";
    for recipe in [tuned, "mapping: auto"] {
        scratch.config(recipe);
        scratch.write("test.tsv", pairs(300..400));
        let honest = scratch.results("run exp.yaml");
        let model = scratch.bytes("runs/exp/model.safetensors");
        let wrong: String = (200..300).map(|word| format!("en{word}\tde{}\n", word + 1)).collect();
        scratch.write("test.tsv", wrong);
        let misled = scratch.results("run exp.yaml");
        assert!(precision(&honest) > 0.3 && precision(&misled) < 0.05);
        for part in ["tuning", "auto", "recipe", "calibration", "train"] {
            assert_eq!(honest[part], misled[part], "{part}");
        }
        assert!(model == scratch.bytes("runs/exp/model.safetensors"));
    }
}

#[test]
fn ranges_expand_and_coinciding_trials_run_once() {
    let scratch = Scratch::new();
    scratch.config(
        "tune:\n  metric: r2\n  mapping.method: [pcr, ridge, procrustes]\n  \
         mapping.components: { from: 4, to: 12, step: 4 }\n  \
         mapping.lambda: { from: 1e-2, to: 1e2, count: 3, log: true }",
    );
    let results = scratch.results("run exp.yaml");
    assert_eq!(tried(&results, "mapping.components"), json!([4, 8, 12, null, null, null, null]));
    assert_eq!(
        tried(&results, "mapping.lambda"),
        json!([null, null, null, 0.01, 1.0, 100.0, null])
    );
    assert_eq!(results["tuning"]["scored_on"], "5-fold cross-validation");
    assert_eq!(scratch.results("run runs/exp/config.yaml"), results);
}

#[test]
fn another_method_starts_from_its_own_defaults() {
    let scratch = Scratch::new();
    scratch.config("mapping: lasso\ntune: { mapping: [ridge] }");
    assert_eq!(scratch.results("run exp.yaml")["recipe"]["mapping"]["lambda"], 1.0);
}

#[test]
fn a_random_search_follows_the_seed() {
    let scratch = Scratch::new();
    scratch.config(
        "mapping: ridge\ntune:\n  search: random\n  trials: 4\n  \
         mapping.lambda: { from: 0.01, to: 100, log: true }\n  normalize: [[], [unit]]",
    );
    let draw = |seed| {
        tried(&scratch.results(&format!("run exp.yaml --set seed={seed}")), "mapping.lambda")
    };
    let first = draw(0);
    assert_eq!(first.as_array().unwrap().len(), 4);
    assert!(first == draw(0) && first != draw(1));
    assert_says(&scratch.ok("run exp.yaml").out, &["mapping.lambda = ", "best of 4 trials"]);
}
