//! `neighbors`, `drift` and `transfer`.

use lexmap::{Metric, Silent, top_k};
use serde_json::json;

use super::toy::*;

/// Two spaces that are the same but for their axes.
fn twins() -> Toy {
    let toy = Toy::new();
    toy.language("de.vec", "de", vectors(1, 0.0));
    toy.ok("run config.yaml --set mapping=procrustes --set normalize=[]");
    toy
}

#[test]
fn neighbors_are_each_space_s_own_and_overlap_where_concepts_agree() {
    let (toy, space) = (twins(), vectors(0, 0.0));
    let line = format!("neighbors run {} -k 4", word("en", 0));
    let json = toy.ok(&format!("{line} --json")).json();
    let nearest = top_k(space.view(), space.view(), 5, Metric::Cosine, &Silent).unwrap();
    let density = nearest[0][1..].iter().map(|hit| f64::from(hit.score)).sum::<f64>() / 4.0;
    for (side, language) in [("source", "en"), ("target", "de")] {
        assert_eq!(json[side]["word"], word(language, 0));
        assert!((json[side]["density"].as_f64().unwrap() - density).abs() < 1e-5);
        for (place, hit) in nearest[0][1..].iter().enumerate() {
            assert_eq!(json[side]["neighbors"][place]["word"], word(language, hit.row as usize));
        }
    }
    assert_eq!(json["overlap"], 1.0);
    assert_says(&toy.ok(&line).out, &["overlap 100%", &word("de", nearest[0][1].row as usize)]);
    let opposite = top_k((-&space).view(), space.view(), 1, Metric::Cosine, &Silent).unwrap();
    let unrelated = word("de", opposite[0][0].row as usize);
    assert_eq!(toy.ok(&format!("{line} {unrelated} --json")).json()["overlap"], 0.0);
    assert_says(
        &toy.fails(&format!("neighbors run {}x", word("en", 0))),
        &["no vector in en; try"],
    );
}

#[test]
fn drift_finds_the_words_that_were_moved() {
    let toy = Toy::trained("");
    assert_says(&toy.fails("drift run"), &["one language"]);

    let mut later = vectors(3, 0.05);
    for row in [7, 400] {
        later.row_mut(row).mapv_inplace(|value| -value);
    }
    toy.language("later.vec", "en", later);
    toy.dictionary("same.tsv", ["en", "en"], 0..WORDS);
    toy.write("drift.yaml", "source: en.vec\ntarget: later.vec\ndictionary: { train: same.tsv }\n");
    toy.ok("run drift.yaml --set mapping=procrustes --out run");
    let rows = toy.ok("drift run -n 3").rows();
    for moved in [7, 400] {
        assert!(column(&rows[..2], "word").contains(&word("en", moved).as_str()));
    }
    assert!(number(&rows[1], "distance") > 1.5 && number(&rows[2], "distance") < 0.05);
    assert_eq!(rows[0]["source_neighbors"].split(", ").count(), 5);

    let early = toy.ok("drift run --words 100 --json").json();
    assert_eq!(
        (&early["compared"], &early["words"][0]["word"]),
        (&json!(100), &json!(word("en", 7)))
    );
    assert_eq!(toy.ok(&format!("drift run {}", rows[2]["word"])).rows(), rows[2..]);
}

fn list(toy: &Toy, file: &str, language: &str, values: &[&str]) {
    let line = |(number, value)| format!("{}\t{value}\n", word(language, number));
    toy.write(
        file,
        values.iter().enumerate().map(line).collect::<String>() + "absent\t" + values[0],
    );
}

#[test]
fn labels_go_by_majority_and_are_scored_against_gold() {
    let toy = twins();
    list(&toy, "en.tsv", "en", &["good", "good", "good", "bad", "bad"]);
    list(&toy, "de.tsv", "de", &["good", "good", "bad", "bad", "bad"]);
    let nearest = toy.ok("transfer run en.tsv --gold de.tsv -k 1 --json").json();
    let expected = json!({ "accuracy": 0.8, "majority_baseline": 0.6, "labels": [
        { "label": "bad", "words": 3, "precision": 1.0, "recall": 2.0 / 3.0 },
        { "label": "good", "words": 2, "precision": 2.0 / 3.0, "recall": 1.0 },
    ] });
    assert_eq!((&nearest["agreement"], &nearest["unknown"]), (&expected, &json!(["absent"])));
    assert_says(&toy.ok("transfer run en.tsv --gold de.tsv -k 1").out, &["accuracy 0.8000"]);

    let everyone = toy.ok("transfer run en.tsv -k 5").rows();
    assert_eq!(everyone.len(), WORDS);
    assert!(everyone.iter().all(|row| row["value"] == "good" && row["votes"] == "0.6000"));
    // Of two votes the nearer, which is the word's own translation, breaks any tie.
    let tied = toy.ok("transfer run de.tsv --reverse -k 2 --words 5").rows();
    assert_eq!(column(&tied, "value"), ["good", "good", "bad", "bad", "bad"]);
}

#[test]
fn scores_go_by_their_mean() {
    let toy = twins();
    list(&toy, "en.tsv", "en", &["1", "2", "6"]);
    list(&toy, "de.tsv", "de", &["1", "3", "5"]);
    let printed = toy.ok("transfer run en.tsv --gold de.tsv -k 1 -o out.tsv");
    assert_says(&printed.out, &["r² 0.7500"]);
    assert_eq!(column(&rows(&toy.read("out.tsv")), "value"), ["1", "2", "6", ""]);
    assert_eq!(column(&toy.ok("transfer run en.tsv -k 3 --words 2").rows(), "value"), ["3", "3"]);

    list(&toy, "gap.tsv", "en", &["1", "2", "6", "n/a"]);
    assert_says(&toy.fails("transfer run gap.tsv"), &["gap.tsv", "n/a", "--as labels"]);
    toy.ok("transfer run gap.tsv --as labels");
    assert_says(&toy.fails("transfer run de.tsv"), &["de.tsv", "--reverse"]);
}
