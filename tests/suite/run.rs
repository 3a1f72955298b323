//! `lexmap run` from end to end, and the small commands.

use std::process::Stdio;

use crate::common::*;
use serde_json::json;

#[test]
fn the_demo_translates_real_words() {
    let scratch = Scratch::new();
    let mut command = scratch.command("run --out demo");
    let printed = finish(command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/configs/demo.yaml")), 0);
    let results = scratch.json("demo/results.json");
    assert_eq!(results["test"]["words"], 410);
    assert!((0.5..0.8).contains(&precision(&results)), "{}", precision(&results));
    let shown = format!("{:.1}%", 100.0 * precision(&results));
    assert_says(&printed.out, &["threshold", "coverage", "P@10", "MRR@10", "r²", "RMSE", &shown]);
    assert_eq!(printed.err, "Saved the run in demo\n");
}

#[test]
fn an_exact_rotation_is_recovered_and_lost_pairs_are_counted() {
    let scratch = Scratch::new();
    scratch.write("de.vec", space("de", DIMENSION, 5, 0.0));
    scratch.write("test.tsv", pairs(300..397) + "zebra\tde1\nen398\tZebra\nen399\tPferd\n");
    let results = scratch.results("run exp.yaml");
    let test = &results["test"];
    assert_eq!((precision(&results), &test["coverage"]), (1.0, &json!(0.97)));
    assert!(test["r2"].as_f64().unwrap() > 0.9999);
    let lost = json!({ "pairs": 100, "usable": 97, "missing_source": 1, "missing_target": 2 });
    assert_eq!(results["pairs"]["test"], lost);
    assert_eq!(results, scratch.json("runs/exp/results.json"));
    assert_says(&scratch.read("runs/exp/translations.tsv"), &["en300\t1\tde300\t1.0000"]);
}

#[test]
fn results_have_the_same_bytes_at_any_thread_count() {
    let scratch = Scratch::new();
    for method in ["plsr", "lasso", "contrastive"] {
        let run = format!("run exp.yaml --set mapping={method} --set retrieval=csls");
        scratch.ok(&format!("{run} --threads 1 --out one"));
        scratch.ok(&format!("{run} --threads 2 --out two"));
        assert_eq!(scratch.read("one/results.json"), scratch.read("two/results.json"));
    }
}

#[test]
fn a_saved_config_repeats_the_run_and_notices_changes() {
    let scratch = Scratch::new();
    scratch.config("mapping: {method: ridge, basis: radial}\nnormalize: [unit, {pca: 8}]\nseed: 3");
    scratch.ok("run exp.yaml");
    let (results, saved) = (scratch.read("runs/exp/results.json"), "runs/exp/config.yaml");
    let config = scratch.read(saved);
    assert!(!scratch.ok(&format!("run {saved}")).err.contains("recorded"));
    assert_eq!((results, &config), (scratch.read("runs/exp/results.json"), &scratch.read(saved)));

    scratch.write("train.tsv", pairs(0..150));
    scratch.write(saved, config.replace(env!("CARGO_PKG_VERSION"), "0.0.1"));
    let warnings = scratch.ok(&format!("run {saved} --out again")).err;
    assert_says(&warnings, &["`dictionary.train` has changed", "version 0.0.1"]);
}

#[test]
fn without_a_test_dictionary_the_model_is_still_saved() {
    let scratch = Scratch::new();
    assert_says(&scratch.ok("run exp.yaml --set dictionary.test=").out, &["no test words"]);
    let results = scratch.json("runs/exp/results.json");
    assert!(results["test"].is_null() && results["train"]["pairs"] == 200);
    assert!(scratch.path("runs/exp/model.safetensors").exists());
}

#[test]
fn the_spaces_may_differ_in_dimension() {
    let scratch = Scratch::new();
    scratch.write("de.vec", space("de", 20, 5, 0.1));
    for method in ["linear", "plsr", "procrustes", "cca"] {
        assert!(
            precision(&scratch.results(&format!("run exp.yaml --set mapping={method}"))) > 0.95
        );
    }
}

#[test]
fn bad_input_gets_one_error_and_no_folder() {
    let scratch = Scratch::new();
    scratch.write("ragged.vec", "a 1 2 3\nb 1 2 3\nc 1 2\nd 1 2 3\n");
    scratch.write("nan.vec", "a 1 2 3\nb 1 nan 3\n");
    scratch.write("other.tsv", "cat\tKatze\ndog\tHund\n");
    let swapped: String = (0..200).map(|word| format!("de{word}\ten{word}\n")).collect();
    scratch.write("swapped.tsv", swapped);
    for (setting, phrases) in [
        ("source=absent.vec", ["cannot read", "absent.vec"]),
        ("source=ragged.vec", ["ragged.vec:3", "2"]),
        ("target=nan.vec", ["nan.vec:2", "\"b\""]),
        ("dictionary.train=other.tsv", ["other.tsv", "\"en0\""]),
        ("dictionary.train=swapped.tsv", ["swapped.tsv", "columns"]),
    ] {
        let printed = scratch.fails(&format!("run exp.yaml --set {setting}"), &phrases);
        assert_eq!((printed.out.as_str(), printed.err.matches("error: ").count()), ("", 1));
    }
    assert!(!scratch.path("runs").exists());
}

#[test]
fn losing_most_pairs_is_a_warning_with_counts() {
    let scratch = Scratch::new();
    let unknown = (0..70).map(|n| format!("x{n}\tde{n}\n"));
    let untranslated = (100..130).map(|n| format!("en{n}\ty{n}\n"));
    scratch.write("train.tsv", pairs(0..50) + &unknown.chain(untranslated).collect::<String>());
    assert_says(&scratch.ok("run exp.yaml").err, &["warning", "train.tsv", "70", "30"]);
}

#[test]
fn too_little_data_gives_a_finite_result_with_a_warning() {
    let scratch = Scratch::new();
    let constant = |line: &str| format!("{line} 1.0\n");
    scratch
        .write("en.vec", scratch.read("en.vec").lines().skip(1).map(constant).collect::<String>());
    scratch.write("train.tsv", pairs(0..5));
    scratch.config("normalize: [zscore]");
    for method in ["linear", "plsr", "pcr", "procrustes"] {
        assert_says(&scratch.ok(&format!("run exp.yaml --set mapping={method}")).err, &["warning"]);
        assert!(scratch.json("runs/exp/results.json")["test"]["rmse"].is_f64());
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let scratch = Scratch::new();
    for call in
        ["", "run", "run exp.yaml --set seed", "run exp.yaml --threads 0", "compare a", "walk"]
    {
        assert_eq!(finish(&mut scratch.command(call), 2).out, "");
    }
    assert_says(&scratch.ok("run --help").out, &["Examples:", "--set", "--threads"]);
    assert_says(&scratch.ok("completions bash").out, &["lexmap", "--shard"]);
    assert_eq!(scratch.ok("run exp.yaml --quiet").err, "");
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_run_saved() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(finish(scratch.command("run exp.yaml").stdout(Stdio::from(writer)), 0).err, "");
    assert!(scratch.path("runs/exp/results.json").exists());
}

#[test]
fn the_starter_config_runs_and_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.ok("init");
    let starter = scratch.read("lexmap.yaml");
    scratch.write("lexmap.yaml", starter.replace("pairs.tsv", "all.tsv"));
    scratch.fails("init", &["lexmap.yaml", "already exists"]);
    let results = scratch.results("run lexmap.yaml --set source=en.vec --set target=de.vec");
    assert!(results["auto"].is_object() && precision(&results) > 0.3);
}

#[test]
fn converted_vectors_can_be_inspected_and_give_the_same_scores() {
    let scratch = Scratch::new();
    scratch.ok("convert en.vec en.bin.gz");
    assert_says(&scratch.ok("inspect en.bin.gz").out, &["gzip", "400", "\"en0\""]);
    let converted = scratch.results("run exp.yaml --set source=en.bin.gz");
    assert_eq!(converted["test"], scratch.results("run exp.yaml")["test"]);

    scratch.ok("convert en.vec head.npy --max-words 7");
    let found = scratch.results("inspect head.npy");
    assert_eq!((&found["words"], &found["dimension"]), (&json!(7), &json!(DIMENSION)));
}

#[test]
fn test_words_among_the_seeds_are_on_record() {
    let results = Scratch::new()
        .results("run exp.yaml --set dictionary.train=all.tsv --set dictionary.drop_overlap=false");
    assert_says(&results["warnings"].to_string(), &["100 test words are in the training pairs"]);
}

#[test]
fn swapped_test_pairs_are_refused_with_the_columns_to_choose() {
    let scratch = Scratch::new();
    let rows: String = (300..WORDS).map(|word| format!("{word},de{word},en{word}\n")).collect();
    scratch.write("test.tsv", rows);
    scratch.fails("run exp.yaml", &["test.tsv", "wrong way round", "columns: [3, 2]"]);
}

#[cfg(target_os = "linux")]
#[test]
fn work_too_large_for_the_memory_is_refused() {
    let scratch = Scratch::new();
    let row = |word: usize| format!("en{word}{}\n", format!(" {word}").repeat(20_000));
    scratch.write("wide.vec", (1..9).map(row).collect::<String>());
    scratch.write("long.tsv", (0..4_000_000).map(|n| format!("a b{n}\n")).collect::<String>());
    for setting in ["source=wide.vec", "dictionary.train=long.tsv"] {
        let lexmap = env!("CARGO_BIN_EXE_lexmap");
        let call =
            format!("ulimit -v 1000000; '{lexmap}' run exp.yaml --threads 1 --set {setting}");
        let mut shell = std::process::Command::new("sh");
        let printed = finish(shell.args(["-c", &call]).current_dir(scratch.path("")), 1);
        assert_says(&printed.err, &["out of memory"]);
    }
}
