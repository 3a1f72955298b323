//! `lexmap table`

use serde_json::{Value, json};

use crate::common::*;

const TABLE: &str = "table runs/exp --rows mapping.method --columns reverse";

fn swept(more: &str) -> (Scratch, Value) {
    let scratch = Scratch::new();
    scratch.config(&format!(
        "sweep:\n  mapping.method: [knn, procrustes]\n  {more}\n  reverse: [false, true]"
    ));
    let table = scratch.results("sweep exp.yaml");
    (scratch, table)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_table_has_the_sweeps_figures_an_average_and_corrected_tests() {
    let (scratch, sweep) = swept("");
    let table = scratch.results(&format!("{TABLE} --baseline knn"));
    let entries = &table["rows"][1]["entries"];
    let means = [2, 3].map(|row| number(&sweep["rows"][row]["figures"][1]["mean"]));
    assert_eq!([0, 1].map(|column| number(&entries[column]["mean"])), means);
    assert!((number(&entries[2]["mean"]) - (means[0] + means[1]) / 2.0).abs() < 1e-12);

    let folder =
        |row: usize| format!("runs/exp/{}", sweep["rows"][row]["folders"][0].as_str().unwrap());
    let p = [0, 1].map(|column| {
        let found = scratch.results(&format!("compare {} {}", folder(column), folder(column + 2)));
        number(&found["comparisons"][0]["precision_at"]["1"]["p_value"])
    });
    assert_eq!([0, 1].map(|column| number(&entries[column]["test"]["p_value"])), p);
    let least = usize::from(p[1] < p[0]);
    assert_eq!(number(&entries[least]["test"]["adjusted_p_value"]), 2.0 * p[least]);

    let shown = format!("{:.1}", 100.0 * means[least]);
    let markdown = scratch.ok(&format!("{TABLE} --baseline knn")).out;
    assert_says(&markdown, &["| false | true | average |", &format!("**{shown}**†"), "2 tests"]);
    scratch.ok(&format!("{TABLE} --baseline knn -o t.tex"));
    assert_says(&scratch.read("t.tex"), &["\\toprule", &format!("\\textbf{{{shown}}}$^\\dagger$")]);
    scratch.ok(&format!("{TABLE} --baseline procrustes -o t.csv"));
    let header = "mapping.method,false,true,average,false_p,true_p,false_p_holm,true_p_holm\n";
    assert_says(&scratch.read("t.csv"), &[header, &format!("procrustes,{},", means[0])]);
    let across =
        scratch.ok("table runs/exp --rows reverse --columns mapping --baseline procrustes");
    assert_says(&across.out, &["| knn | procrustes |\n", &format!("‡ | **{shown}** |")]);
}

#[test]
fn seeds_give_a_spread_and_other_keys_are_never_mixed() {
    let (scratch, sweep) = swept("seed: [0, 1]\n  dictionary.size: [20, 40]");
    scratch.fails(TABLE, &["also varies `dictionary.size`", "--where dictionary.size=20"]);
    let held = format!("{TABLE} --where size=40 --baseline knn");
    let table = scratch.results(&held);
    let (entry, figure) = (&table["rows"][1]["entries"][0], &sweep["rows"][6]["figures"][1]);
    assert_eq!((&entry["mean"], &entry["spread"]), (&figure["mean"], &figure["spread"]));
    assert_eq!((&entry["runs"], &entry["test"]["words"]), (&json!(2), &json!(100)));
    let both =
        scratch.results("table runs/exp --rows mapping,size --columns reverse --baseline knn");
    assert_eq!(both["rows"][3]["entries"][0]["test"]["p_value"], entry["test"]["p_value"]);

    // Version 0.1 wrote no index of the cells.
    std::fs::remove_file(scratch.path("runs/exp/cells.json")).unwrap();
    assert_eq!(scratch.results(&held), table);
}

#[test]
fn outside_systems_and_thresholds_make_rows() {
    let (scratch, _) = swept("");
    scratch.write("half.tsv", pairs(300..350));
    scratch.ok("score half.tsv test.tsv --out half");
    let printed =
        scratch.ok(&format!("{TABLE} --add R&D_1 false half --baseline knn --format latex"));
    assert_says(&printed.out, &["R\\&D\\_1 & 50.0", " & - & - \\\\"]);
    assert_says(&printed.err, &["only 50 of the 100 test words"]);

    let line = "table runs/exp --rows threshold --metric coverage,P@5 --where mapping=knn";
    let table = scratch.ok(&format!("{line} --where reverse=false")).out;
    assert_says(&table, &["| threshold | coverage | P@5 |", "| 0.0 | 100.0 |", "| 0.7 |"]);
}

#[test]
fn mistakes_name_what_would_do() {
    let (scratch, _) = swept("");
    for (more, phrase) in [
        ("--baseline ridge", "\"knn\", \"procrustes\""),
        ("--metric P@3", "precision_at.5"),
        ("--metric r2 --baseline knn", "nothing to test"),
        ("--where colour=red", "\"mapping.method\", \"reverse\""),
        ("--add a b runs/exp", "neither the row"),
        ("-o table.pdf", ".tex, .md or .csv"),
        ("-o runs/exp/sweep.csv", "one of the inputs"),
    ] {
        scratch.fails(&format!("{TABLE} {more}"), &[phrase]);
    }
    scratch.fails("table runs --rows seed", &["not the folder of a finished sweep"]);
}
