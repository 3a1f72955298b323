//! Sweeps and comparisons.

use std::process::Stdio;

use crate::common::*;
use serde_json::{Value, json};

const GRID: &str = "\
sweep:
  mapping.method: [ridge, procrustes]
  mapping.lambda: [1, 100]
  dictionary.size: [30]
  seed: [0, 1]
";

fn column(table: &Value, key: &str) -> Value {
    table["rows"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_table_has_the_mean_and_spread_of_single_runs() {
    let scratch = Scratch::new();
    scratch.config(GRID);
    let table = scratch.results("sweep exp.yaml");
    let values = json!([["ridge", "1", "30"], ["ridge", "100", "30"], ["procrustes", "", "30"]]);
    assert_eq!((column(&table, "values"), column(&table, "runs")), (values, json!([2, 2, 2])));
    assert_eq!(scratch.list("runs/exp/cells").len(), 6);

    let single = "run exp.yaml --set sweep= --set mapping=procrustes --set dictionary.size=30";
    let [a, b] = [0, 1]
        .map(|seed| precision(&scratch.results(&format!("{single} --set seed={seed} --out one"))));
    assert_eq!(table["metrics"][1], "precision_at.1");
    let figure = |name: &str| table["rows"][2]["figures"][1][name].as_f64().unwrap();
    assert!((figure("mean") - (a + b) / 2.0).abs() < 1e-12 && a != b);
    assert!((figure("spread") - (a - b).abs() / 2f64.sqrt()).abs() < 1e-12);

    let [mean, spread] = ["mean", "spread"].map(figure);
    let rounded = |sign| format!("{:.1} {sign} {:.1}", 100.0 * mean, 100.0 * spread);
    assert_says(&scratch.read("runs/exp/sweep.csv"), &[&format!(",{mean},{spread},")]);
    assert_says(&scratch.read("runs/exp/sweep.md"), &["| procrustes | - | 30 |", &rounded("±")]);
    assert_says(&scratch.read("runs/exp/sweep.tex"), &["P@1 \\%", &rounded("$\\pm$")]);
}

#[test]
fn only_cells_that_changed_are_run_again() {
    let scratch = Scratch::new();
    let sweep = |tally: &str| assert_says(&scratch.ok("sweep exp.yaml").err, &[tally]);
    scratch.write("few.tsv", pairs(0..40));
    let grid = "sweep: { dictionary.train: [train.tsv, few.tsv], seed: [0, 1] }";
    scratch.config(grid);
    sweep("4 run, 0 up to date");
    let table = scratch.read("runs/exp/sweep.csv");
    sweep("0 run, 4 up to date");
    assert_eq!(table, scratch.read("runs/exp/sweep.csv"));
    scratch.write("few.tsv", pairs(40..80));
    sweep("2 run, 2 up to date");
    scratch
        .write(&format!("runs/exp/cells/{}/results.json", scratch.list("runs/exp/cells")[0]), "{");
    sweep("1 run, 3 up to date");
    scratch.config(&grid.replace("[0, 1]", "[2, 0, 1]"));
    sweep("2 run, 4 up to date");
    scratch.config(&format!("{grid}\nretrieval: csls"));
    sweep("4 run, 0 up to date");
}

#[test]
fn a_failed_cell_does_not_stop_the_others() {
    let scratch = Scratch::new();
    scratch.config("sweep: { target: [late.vec, de.vec] }");
    let printed = scratch.fails("sweep exp.yaml --json", &["late.vec", "1 of 2 cells failed"]);
    assert_eq!(column(&serde_json::from_str(&printed.out).unwrap(), "runs"), json!([0, 1]));
    assert_says(&scratch.read("runs/exp/sweep.csv"), &["cannot read"]);
    scratch.write("late.vec", scratch.read("de.vec"));
    assert_says(&scratch.ok("sweep exp.yaml").err, &["1 run, 1 up to date, 0 failed"]);
}

#[test]
fn concurrent_shards_fill_one_folder() {
    let scratch = Scratch::new();
    scratch.config(GRID);
    scratch.ok("sweep exp.yaml --out whole");
    assert_says(&scratch.ok("sweep exp.yaml --shard 1/3").err, &["2 run", "not done"]);
    assert!(!scratch.path("runs/exp/sweep.csv").exists());
    let start = |shard| {
        let mut command = scratch.command(&format!("sweep exp.yaml -q --shard {shard}/3"));
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    for mut shard in [2, 3, 3].map(start) {
        assert!(shard.wait().unwrap().success());
    }
    assert_says(&scratch.ok("sweep exp.yaml").err, &["0 run, 6 up to date"]);
    assert_eq!(scratch.read("runs/exp/sweep.csv"), scratch.read("whole/sweep.csv"));
    for shard in ["0/3", "4/3", "1"] {
        finish(&mut scratch.command(&format!("sweep exp.yaml --shard {shard}")), 2);
    }
}

#[test]
fn blocks_vary_several_keys_together_and_labels_stay_text() {
    let scratch = Scratch::new();
    scratch.write("fr.vec", space("fr", DIMENSION, 2, 0.0));
    scratch.write("en-fr.tsv", pairs(0..WORDS).replace("de", "fr"));
    scratch.write(
        "exp.yaml",
        "source: en.vec\nsweep:\n  pair:\n  - { label: en-de, target: de.vec, dictionary: all.tsv }\n  \
         - { label: '=en_fr|<b>&', target: fr.vec, dictionary: en-fr.tsv }",
    );
    let table = scratch.results("sweep exp.yaml");
    assert_eq!(column(&table, "values"), json!([["en-de"], ["=en_fr|<b>&"]]));
    assert_eq!(table["rows"][1]["figures"][1]["mean"], 1.0);
    assert_says(&scratch.read("runs/exp/sweep.csv"), &["\n'=en_fr|<b>&,1,"]);
    assert_says(&scratch.read("runs/exp/report.html"), &["=en_fr|&lt;b&gt;&amp;"]);
    assert_says(&scratch.read("runs/exp/sweep.md"), &[r"| =en\_fr\|\<b\>\& |"]);
    assert_says(&scratch.read("runs/exp/sweep.tex"), &[r"=en\_fr$|$$<$b$>$\& &"]);
}

#[test]
fn each_method_is_tuned_on_its_own_keys() {
    let scratch = Scratch::new();
    scratch.config(
        "sweep: { mapping: [pcr, ridge, procrustes] }\n\
         tune: { folds: 2, mapping.components: [2, 12], mapping.lambda: [1] }",
    );
    let folders = column(&scratch.results("sweep exp.yaml"), "folders");
    let best = |row: usize| {
        let cell = folders[row][0].as_str().unwrap();
        scratch.json(&format!("runs/exp/{cell}/results.json"))["tuning"]["best"].clone()
    };
    let expected = json!([{ "mapping.components": 12 }, { "mapping.lambda": 1 }, null]);
    assert_eq!(json!([0, 1, 2].map(best)), expected);
}

#[test]
fn a_sweep_shows_its_cells_warnings_and_usable_seeds_even_when_it_resumes() {
    let scratch = Scratch::new();
    scratch.write("leaky.tsv", pairs(250..310) + "en1\tunknown\n");
    scratch.config("sweep: { dictionary.train: [train.tsv, leaky.tsv] }");
    scratch.ok("sweep exp.yaml");
    let (table, warning) = (scratch.results("sweep exp.yaml"), "10 test words are in the training");
    assert_eq!(column(&table, "seed_pairs"), json!([200.0, 60.0]));
    assert_eq!(table["rows"][0]["warnings"], json!([]));
    assert_says(&scratch.ok("sweep exp.yaml").out, &[warning]);
    for file in ["sweep.csv", "sweep.md", "sweep.tex", "report.html"] {
        assert_says(&scratch.read(&format!("runs/exp/{file}")), &[warning]);
    }
}

#[test]
fn the_saved_config_repeats_the_sweep_and_never_replaces_the_users_own() {
    let scratch = Scratch::new();
    let config = "{ source: ../en.vec, target: ../de.vec, sweep: { dictionary: [../all.tsv] } }";
    scratch.write("own/config.yaml", config);
    scratch.ok("sweep own/config.yaml --set target=de.vec --set seed=3 --out saved");
    assert_says(&scratch.ok("sweep saved/config.yaml").err, &["0 run, 1 up to date", "in saved"]);
    assert_says(&scratch.ok("sweep saved/config.yaml --out copy").err, &["1 run"]);
    assert_eq!(scratch.read("copy/sweep.csv"), scratch.read("saved/sweep.csv"));
    scratch.ok("sweep own/config.yaml --out own");
    assert_eq!(scratch.read("own/config.yaml"), config);
}

#[test]
fn a_bad_sweep_is_refused_before_any_cell() {
    let scratch = Scratch::new();
    for (lines, phrases) in [
        ("", ["exp.yaml", "`lexmap run`"]),
        ("sweep:\n  sead: [1]", ["exp.yaml:5", "`seed`"]),
        ("sweep:\n  mapping:\n  - ridge\n  - rigde", ["exp.yaml:7", "`ridge`?"]),
        ("sweep:\n  output: [a, b]", ["exp.yaml:5", "cannot be swept"]),
        (
            "sweep: {seed: {from: 0, to: 999}, dictionary.size: {from: 1, to: 999}}",
            [":4", "100000"],
        ),
    ] {
        scratch.config(lines);
        scratch.fails("sweep exp.yaml", &phrases);
    }
    assert!(!scratch.path("runs").exists());
}

#[test]
fn compare_pairs_the_runs_word_by_word() {
    let scratch = Scratch::new();
    let weak = precision(&scratch.results("run exp.yaml --out weak --set dictionary.size=14"));
    let good = precision(&scratch.results("run exp.yaml --out good"));
    let found = scratch.results("compare weak good weak");
    let [better, same] = [0, 1].map(|run| &found["comparisons"][run]["precision_at"]["1"]);
    assert_eq!((&better["baseline"], &better["run"]), (&json!(weak), &json!(good)));
    let [won, lost] = ["won", "lost"].map(|key| better[key].as_array().unwrap().len() as f64);
    assert_eq!(won - lost, (100.0 * (good - weak)).round());
    let [low, high] = [0, 1].map(|end| better["interval"][end].as_f64().unwrap());
    assert!(0.0 < low && low < good - weak && good - weak < high);
    assert_eq!((&same["difference"], &same["significant"]), (&json!(0.0), &json!(false)));
    assert_says(&scratch.ok("compare good weak").out, &["100 test words", "worse", "Lost at P@1"]);
}

#[test]
fn compare_refuses_what_cannot_be_paired() {
    let scratch = Scratch::new();
    scratch.write("more.tsv", pairs(300..WORDS) + "en300\tde7\n");
    scratch.ok("run exp.yaml --out base");
    for (test, phrase) in [
        ("dev.tsv", "different test sets"),
        ("more.tsv", "different translations of \"en300\""),
        ("", "no test words"),
    ] {
        scratch.ok(&format!("run exp.yaml --out other --set dictionary.test={test}"));
        scratch.fails("compare base other", &[phrase]);
    }
    scratch.fails("compare base absent", &["absent", "not a run's folder"]);

    scratch.ok("run exp.yaml --out other --set target.max_words=390");
    let found = &scratch.results("compare base other")["comparisons"][0];
    assert_eq!((&found["words"], &found["left_out"]), (&json!(90), &json!(10)));
}
