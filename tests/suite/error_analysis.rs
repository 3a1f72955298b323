//! Scores by frequency, by group and by lemma.

use serde_json::json;

use crate::common::*;

/// Whether each test word's first candidate is right, and which word that is.
fn firsts(scratch: &Scratch) -> Vec<(bool, String)> {
    let text = scratch.read("runs/exp/translations.tsv");
    let rows = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let firsts = rows.filter(|row| row[1] == "1").inspect(|row| {
        assert_eq!(row[9].parse::<usize>().unwrap(), row[0][2..].parse::<usize>().unwrap() + 1);
    });
    firsts.map(|row| (row[6] == "1", row[2].to_owned())).collect()
}

fn share(words: &[(bool, String)]) -> f64 {
    words.iter().filter(|word| word.0).count() as f64 / words.len() as f64
}

#[test]
fn bands_and_groups_have_the_precision_of_their_own_words() {
    let scratch = Scratch::new();
    let classes: String = (300..330).map(|word| format!("EN{word},<b>noun\n")).collect();
    scratch.write("classes.csv", format!("word,class\n{classes}EN300,verb\nen1,other\n"));
    scratch.config("evaluation: { groups: classes.csv }");
    let (results, words) = (scratch.results("run exp.yaml"), firsts(&scratch));
    let (bands, groups) = (&results["test"]["by_frequency"], &results["test"]["by_group"]);
    assert_eq!((&bands[1]["ranks"], &bands[1]["words"]), (&json!([321, 340]), &json!(20)));
    assert_eq!(bands[1]["precision_at"]["1"], share(&words[20..40]));
    assert_eq!(groups["<b>noun"]["precision_at"]["1"], share(&words[..30]));
    assert_eq!((&groups["verb"]["words"], groups.get("other")), (&json!(1), None));
    assert_says(&scratch.read("runs/exp/report.html"), &["&lt;b&gt;noun", "321 to 340"]);
    let scored = scratch.results("score runs/exp/translations.tsv test.tsv --groups classes.csv");
    assert_eq!(&scored["test"]["by_group"], groups);
    let printed = scratch.ok("run exp.yaml --set evaluation.groups=train.tsv");
    assert_says(&printed.err, &["train.tsv", "none of the test words"]);
}

#[test]
fn another_form_of_the_right_word_is_a_hit_by_lemma() {
    let scratch = Scratch::new();
    let plain = scratch.results("run exp.yaml");
    assert_eq!(plain["test"].get("precision_by_lemma_at"), None);
    let words = firsts(&scratch);
    let (place, (_, wrong)) = words.iter().enumerate().find(|(_, word)| !word.0).unwrap();
    scratch.write("lemmas.tsv", format!("form\tlemma\n{wrong}\tstem\nde{}\tstem\n", 300 + place));
    let test = &scratch.results("run exp.yaml --set target.lemmas=lemmas.tsv")["test"];
    assert_eq!(test["precision_at"], plain["test"]["precision_at"]);
    let gain = test["precision_by_lemma_at"]["1"].as_f64().unwrap() - precision(&plain);
    assert!((gain - 0.01).abs() < 1e-9, "{gain}");
    assert_says(&scratch.read("runs/exp/report.html"), &["P@1 by lemma"]);
}
