//! Configs as people type them, and what their mistakes are told.

use crate::common::*;
use serde_json::{Value, json};

/// The settings in effect after a run.
#[track_caller]
fn effective(scratch: &Scratch, overrides: &str) -> Value {
    scratch.ok(&format!("run exp.yaml {overrides}"));
    serde_yaml::from_str(&scratch.read("runs/exp/config.yaml")).unwrap()
}

#[test]
fn the_defaults_are_written_out() {
    let scratch = Scratch::new();
    scratch.write("exp.yaml", "source: en.vec\ntarget: de.vec\ndictionary: all.tsv\n");
    let config = effective(&scratch, "");
    assert_eq!(config["dictionary"]["split"], json!({ "dev": 0.0, "test": 0.2 }));
    assert_eq!(config["normalize"], json!(["unit", "center", "unit"]));
    assert_eq!(config["mapping"]["method"], "auto");
    assert_eq!(config["dictionary"]["drop_overlap"], true);
    assert_eq!(scratch.json("runs/exp/results.json")["test"]["words"], 80);
}

#[test]
fn shorthands_capitals_and_exponents_are_understood() {
    let scratch = Scratch::new();
    scratch.config(
        "mapping: { method: Ridge, lambda: 1e-3, epochs: 1e3, basis: RADIAL }\n\
         retrieval: Inverted-Softmax\nrerank: no\nself_learning: false\nnormalize: Unit\n\
         evaluation: { k: 3, thresholds: [0, '0.5'] }\nseed: 1_000\n",
    );
    let config = effective(&scratch, "--set source.format=text --set source.name=2020");
    for (pointer, value) in [
        ("/mapping/lambda", json!(0.001)),
        ("/mapping/epochs", json!(1000)),
        ("/mapping/basis/kind", json!("radial")),
        ("/retrieval/method", json!("inverted_softmax")),
        ("/rerank/enabled", json!(false)),
        ("/normalize", json!(["unit"])),
        ("/evaluation", json!({ "k": [3], "thresholds": [0.0, 0.5] })),
        ("/seed", json!(1000)),
        ("/source/format", json!("text")),
        ("/source/name", json!("2020")),
    ] {
        assert_eq!(config.pointer(pointer), Some(&value), "{pointer}");
    }
}

#[test]
fn windows_encodings_give_the_same_run() {
    let scratch = Scratch::new();
    let expected = scratch.results("run exp.yaml");
    let text = format!("\u{feff}# Übung\n{BASE}mapping: linear\n").replace('\n', "\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        scratch.write("exp.yaml", bytes);
        assert_eq!(scratch.results("run exp.yaml"), expected);
    }
}

#[test]
fn paths_are_relative_to_where_they_were_typed() {
    let scratch = Scratch::new();
    let config = "source: ../en.vec\ntarget: { path: absent.vec, max_words: 390 }\n\
                  dictionary: ../all.tsv\noutput: here\n";
    scratch.write("configs/a.yaml", config);
    for setting in ["target=de.vec", "target.path=de.vec --set source.path=en.vec"] {
        scratch.ok(&format!("run configs/a.yaml --set {setting}"));
        assert_eq!(scratch.json("configs/here/results.json")["target"]["words"], 390);
    }
    if cfg!(unix) {
        scratch.write("configs/a.yaml", config.replace("absent", "~/de"));
        finish(scratch.command("run configs/a.yaml").env("HOME", scratch.path("")), 0);
    }
}

#[test]
fn a_new_method_drops_only_the_keys_of_other_methods() {
    let scratch = Scratch::new();
    scratch.config("mapping: { method: plsr, components: 7, scale: false }");
    let expected = json!({ "method": "pcr", "components": 7, "basis": null });
    assert_eq!(effective(&scratch, "--set mapping.method=pcr")["mapping"], expected);
    assert_eq!(effective(&scratch, "--set mapping=pcr")["mapping"], expected);
    scratch.fails("run exp.yaml --set mapping=rigde", &["--set mapping=rigde: ", "`ridge`?"]);
    let call = "run exp.yaml --set mapping=pcr --set mapping.lambda=1";
    scratch.fails(
        call,
        &["--set mapping.lambda=1: ", "belongs to ridge, lasso, kernel_ridge, not to pcr"],
    );
}

#[test]
fn a_mistake_is_told_with_its_line() {
    let scratch = Scratch::new();
    for (lines, line, phrase) in [
        ("maping: plsr", 4, "unknown key `maping`; the nearest valid key is `mapping`"),
        ("mapping:\n  method: plsr\n  componets: 5", 6, "nearest valid key is `components`"),
        ("components: 5", 4, "`mapping.components`"),
        ("mapping:\n  neighbors: 5", 5, "belongs to knn"),
        ("mapping: plrs", 4, "did you mean `plsr`?"),
        ("mapping:\n  method: pcr\n  components: many", 6, "must be a whole number"),
        ("mapping:\n  method: pcr\n  components: [1, 2]", 6, "`tune:`"),
        ("mapping:\n  method: ridge\n\n  lambda: -1", 7, "`mapping.lambda` must be 0 or more"),
        ("mapping: {method: ridge, lambda: .nan}", 4, "finite"),
        ("seed: 1\n# again\nseed: 2", 6, "`seed` is given twice"),
        ("normalize:\n  - unit\n  - pca", 6, "{pca: 100}"),
        ("normalize: [{pca: 0}]", 4, "number of components"),
        ("evaluation:\n  k: [1]\n  thresholds: [50]", 6, "from -1 to 1"),
        ("evaluation:\n\tk: [1]", 5, "not tabs"),
        ("sweep: {seed: [1, 2]}", 4, "`lexmap sweep`"),
        ("tune:\n  dictionary.test: [a.tsv]", 5, "cannot be tuned"),
        ("tune:\n  folds: 3\n  mapping.lamda: [1]", 6, "nearest valid key is `mapping.lambda`"),
        ("tune:\n  folds: 3\n  mapping.lambda: [1]", 6, "not to auto"),
        ("tune:\n  metric: f1\n  retrieval: [csls]", 5, "`precision_at.1`"),
        ("tune:\n  mapping.epochs: {from: 1, to: 1e15}", 5, "10000 values"),
    ] {
        scratch.config(lines);
        scratch.fails("run exp.yaml", &[&format!("exp.yaml:{line}: "), phrase]);
    }
}

#[test]
fn the_dictionary_must_say_one_thing() {
    let scratch = Scratch::new();
    for (dictionary, phrase) in [
        ("{test: test.tsv}", "no seed pairs"),
        ("{train: train.tsv, path: all.tsv}", "keep one"),
        ("{path: all.tsv, split: {test: 0.1}, test: test.tsv}", "split off too"),
        ("{path: all.tsv, split: {dev: 0.5, test: 0.5}}", "to train on"),
        ("{bootstrap: identical, split: {test: 0.1}}", "needs a file"),
    ] {
        scratch.write("exp.yaml", format!("source: a\ntarget: b\ndictionary: {dictionary}"));
        scratch.fails("run exp.yaml", &["exp.yaml:3: ", phrase]);
    }
    scratch.write("exp.yaml", "source: a\ndictionary: b");
    scratch.fails("run exp.yaml", &["exp.yaml: `target` is missing"]);
    scratch.config("");
    let results = scratch.results("run exp.yaml --set dictionary.split.dev=0.25");
    assert_eq!((&results["train"]["words"], &results["dev"]["words"]), (&json!(150), &json!(50)));
}

#[test]
fn oversized_configs_are_refused() {
    let scratch = Scratch::new();
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n}, ").repeat(9));
    for (text, phrase) in [
        ((0..12).map(level).fold("a0: &a0 [x]\n".to_owned(), |all, line| all + &line), "aliases"),
        (format!("a: {}", "[".repeat(500_000)), "levels deep"),
        (format!("a:\n{}x", "- ".repeat(100)), "levels deep"),
        ("# padding\n".repeat(200_000), "exp.yaml"),
        (String::new(), "lexmap init"),
    ] {
        scratch.write("exp.yaml", text);
        scratch.fails("run exp.yaml", &[phrase]);
    }
}

#[test]
fn the_committed_schema_is_current() {
    let committed: Value =
        serde_json::from_str(include_str!("../../docs/config.schema.json")).unwrap();
    let current = Scratch::new().results("schema");
    assert!(committed == current, "run `lexmap schema > docs/config.schema.json`");
}

#[test]
fn an_override_holds_against_a_sweep_and_a_tuning() {
    let scratch = Scratch::new();
    scratch.config("mapping: ridge\ntune: { mapping.lambda: [1, 2] }\n");
    let results = scratch.results("run exp.yaml --set mapping.lambda=50");
    assert_eq!(results["recipe"]["mapping"]["lambda"], 50.0);
    assert!(results["tuning"].is_null());

    scratch.config("sweep: { mapping.method: [linear, ridge], seed: [0, 1] }\n");
    let cells = scratch.ok("sweep exp.yaml --out swept --set mapping=procrustes").err;
    assert_says(&cells, &["[2/2] mapping.method=procrustes seed=1"]);
}

#[test]
fn a_test_file_takes_the_place_of_the_default_split() {
    let scratch = Scratch::new();
    let pairs = "--set dictionary.path=train.tsv --set dictionary.test=test.tsv";
    assert_eq!(scratch.results(&format!("run exp.yaml {pairs}"))["train"]["words"], 200);
}

#[test]
fn another_programs_name_for_a_key_leads_to_ours() {
    Scratch::new().fails("run exp.yaml --set mapping=knn --set mapping.k=3", &["`neighbors`"]);
}

#[test]
fn slips_of_typing_are_named() {
    let scratch = Scratch::new();
    let slips = [
        ("source: en.vec", "source: -", "in quotes"),
        ("de.vec", r#""data\test.vec""#, "single quotes"),
        ("target:", "\u{a0}target:", "no-break"),
    ];
    for (right, typed, hint) in slips {
        scratch.write("exp.yaml", BASE.replace(right, typed));
        scratch.fails("run exp.yaml", &[hint]);
    }
}

#[test]
fn a_missing_file_is_told_with_its_key() {
    let scratch = Scratch::new();
    for key in ["source.path", "target.path", "dictionary.train", "dictionary.test"] {
        scratch
            .fails(&format!("run exp.yaml --set {key}=absent"), &["absent", &format!("`{key}`")]);
    }
}

#[test]
fn a_list_of_blocks_can_be_merged() {
    let scratch = Scratch::new();
    let config = "source: &a { path: en.vec, max_words: 350 }\n\
                  target: { <<: [*a, { lowercase: true, max_words: 9 }], path: de.vec }\n\
                  dictionary: train.tsv\n";
    scratch.write("exp.yaml", config);
    let target = &effective(&scratch, "")["target"];
    assert_eq!(
        (target["max_words"].as_u64(), target["lowercase"].as_bool()),
        (Some(350), Some(true))
    );
}

#[test]
fn the_saved_config_means_the_same_in_yaml_1_1() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml --set source.name=no --set target.name=on --set mapping=ridge --set mapping.lambda=1e-7");
    let saved = scratch.read("runs/exp/config.yaml").replace('"', "'");
    assert_says(&saved, &["name: 'no'", "name: 'on'", "lambda: 1.0e-7"]);
}

#[test]
fn settings_that_would_never_finish_are_refused() {
    let scratch = Scratch::new();
    for (method, key) in [("rcsls", "neighbors"), ("contrastive", "negatives")] {
        let call = format!("run exp.yaml --set mapping={method} --set mapping.{key}=1000000000");
        scratch.fails(&call, &[&format!("`mapping.{key}`")]);
    }
}
