use std::path::Path;

use super::toy::*;

#[test]
fn candidates_are_those_of_the_run_cold_and_warm() {
    let recipes = [
        "",
        "--set mapping=whitened --set retrieval=csls",
        "--set mapping=knn --set retrieval=euclidean",
        "--set mapping=procrustes --set retrieval=inverted_softmax",
        "--set mapping=procrustes --set rerank.enabled=true",
    ];
    for recipe in recipes {
        let toy = Toy::trained(recipe);
        let expected = rows(&toy.read("run/translations.tsv"));
        // Calibrating is the slow part, so only the recipes with CSLS or a judge try it.
        let judged = (recipe.contains("csls") || recipe.contains("rerank")).then_some("");
        for flag in ["--no-confidence"; 2].into_iter().chain(judged) {
            let line = format!("translate run -k 10 {flag}");
            let found = toy.piped(&line, &toy.read("test.tsv")).rows();
            for name in ["source", "rank", "target"] {
                assert_eq!(column(&found, name), column(&expected, name), "{recipe} {flag}");
            }
            for (found, expected) in found.iter().zip(&expected) {
                assert!((number(found, "cosine") - number(expected, "cosine")).abs() < 1e-4);
                assert_eq!(found["confidence"].is_empty(), !flag.is_empty());
                if flag.is_empty() && !expected["confidence"].is_empty() {
                    assert_eq!(found["confidence"], expected["confidence"]);
                }
            }
        }
    }
}

#[test]
fn every_word_gets_a_row_that_says_what_became_of_it() {
    let toy = Toy::trained("");
    let known = word("en", 300);
    let input = format!("\u{FEFF}{}\r\n\r\n{known}x\r\nzzzzzzzz\r\n", known.to_uppercase());
    let printed = toy.piped("translate run -k 1 --no-confidence", &input);
    assert!(printed.out.starts_with("source\trank\ttarget\tcosine\tconfidence\tstatus\t"));
    let rows = printed.rows();
    assert_eq!(column(&rows, "status"), ["ok", "unknown", "unknown"]);
    assert_eq!(rows[0]["source"], known.to_uppercase());
    assert!(rows[1]["suggestions"].starts_with(&known));
    assert_eq!([&rows[2]["target"], &rows[2]["suggestions"]], ["", ""]);

    let none = toy.ok(&format!("translate run {known} --threshold 0.999 --no-confidence")).rows();
    assert_eq!(
        (column(&none, "status"), column(&none, "rank")),
        (vec!["below_threshold"], vec![""])
    );
    assert_eq!(toy.piped("translate run --no-confidence", "").rows(), []);
}

#[test]
fn the_threshold_tests_each_row() {
    let toy = Toy::trained("--set retrieval=csls");
    let line = format!("translate run {} -k 9999 --no-confidence", word("en", 300));
    let mut all = toy.ok(&line).rows();
    assert_eq!(all.len(), WORDS);
    all.retain(|row| number(row, "cosine") > 0.5);
    assert!((2..100).contains(&all.len()));
    assert_eq!(toy.ok(&format!("{line} --threshold 0.5")).rows(), all);
}

#[test]
fn json_holds_the_same_candidates() {
    let toy = Toy::trained("");
    let line = format!("translate run {} nothing -k 2 --no-confidence", word("en", 1));
    let (rows, json) = (toy.ok(&line).rows(), toy.ok(&format!("{line} --json")).json());
    assert_eq!(json[0]["candidates"][1]["target"], rows[1]["target"]);
    assert_eq!([&json[0]["status"], &json[1]["status"]], ["ok", "unknown"]);
}

#[test]
fn reverse_translates_back_with_a_confidence_that_is_calibrated_once() {
    let toy = Toy::trained("--set mapping=procrustes");
    let words: String = (SEEDS..WORDS).map(|number| word("de", number) + "\n").collect();
    let first = toy.piped("translate run --reverse -k 1", &words);
    let rows = first.rows();
    let reached = precision(&rows, ["de", "en"]);
    let expected =
        rows.iter().map(|row| number(row, "confidence")).sum::<f64>() / rows.len() as f64;
    assert!(reached > 0.5 && (reached - expected).abs() < 0.12, "{reached} {expected}");

    let second = toy.piped("translate run --reverse -k 1", &words);
    assert_says(&first.err, &["calibrating"]);
    assert_eq!((second.out, second.err), (first.out, String::new()));
}

#[test]
fn too_few_seeds_leave_confidence_empty_with_one_warning() {
    let toy = Toy::trained("--set dictionary.size=15 --set mapping=procrustes");
    let printed = toy.ok(&format!("translate run {} {} -k 1", word("en", 0), word("en", 1)));
    assert_eq!(column(&printed.rows(), "confidence"), ["", ""]);
    assert_eq!(printed.err.matches("warning: confidence is left empty").count(), 1);
    assert_says(&toy.fails("induce run --precision 0.8"), &["precision cannot be estimated"]);
}

#[test]
fn unknown_words_are_built_from_subwords_only_if_the_run_asked() {
    let toy = Toy::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats");
    std::fs::copy(fixtures.join("fasttext.bin"), toy.path("model.bin")).unwrap();
    let space = toy.embeddings("model.bin");
    toy.write(
        "same.tsv",
        space.words().map(|word| format!("{word}\t{word}\n")).collect::<String>(),
    );
    let config = "source: { path: model.bin }\ntarget: model.bin\noutput: run\n\
                  dictionary: { train: same.tsv }\nmapping: { method: procrustes }\n";
    toy.write("config.yaml", config);
    for (subwords, status) in [(false, "unknown"), (true, "subwords"), (true, "subwords")] {
        toy.ok(&format!("run config.yaml --set source.subwords={subwords}"));
        let rows = toy.ok("translate run unheard -k 1 --no-confidence").rows();
        assert_eq!(column(&rows, "status"), [status]);
    }
}

#[test]
fn wrong_calls_are_explained() {
    let toy = Toy::new();
    assert_says(&toy.fails("translate nowhere word"), &["nowhere", "no such folder"]);
    assert_says(&toy.fails("translate . word"), &["no model.safetensors"]);
    for flags in ["-k 0", "--threshold 60", "--threshold nan", "--from en"] {
        finish(&mut toy.command(&format!("translate run word {flags}")), 2);
    }
}
