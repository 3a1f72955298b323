//! Vectors and predictions from elsewhere get a run's metrics.

use serde_json::json;

use crate::common::*;

#[test]
fn identity_and_evaluate_give_exported_spaces_the_runs_own_outcomes() {
    let scratch = Scratch::new();
    let run = scratch.results("run exp.yaml --set mapping=whitened");
    scratch.ok("apply runs/exp en.vec en.mapped.vec");
    scratch.ok("apply runs/exp de.vec de.mapped.vec --side target");
    let config = "{ source: en.mapped.vec, target: de.mapped.vec, mapping: identity, \
                  dictionary: { test: test.tsv } }";
    scratch.write("aligned.yaml", config);
    assert_eq!(scratch.results("run aligned.yaml")["test"], run["test"]);
    assert_says(&scratch.ok("translate runs/aligned en3").out, &["de3"]);

    scratch.ok("evaluate en.mapped.vec de.mapped.vec test.tsv --out outside");
    assert_eq!(scratch.read("outside/translations.tsv"), scratch.read("runs/exp/translations.tsv"));
    let same = &scratch.results("compare runs/exp outside")["comparisons"][0]["precision_at"]["1"];
    assert_eq!((&same["difference"], &same["p_value"]), (&json!(0.0), &json!(1.0)));

    scratch.fails("evaluate en.vec de.vec test.tsv --out runs/exp", &["model would be lost"]);
    scratch.write("narrow.vec", space("de", 7, 0, 0.0));
    scratch.fails("run aligned.yaml --set target=narrow.vec", &["12 dimensions and the target 7"]);
    scratch.fails("run aligned.yaml --set confidence=true", &["no seed pairs"]);
}

#[test]
fn a_runs_own_candidates_score_what_the_run_scored() {
    let scratch = Scratch::new();
    let run = scratch.results("run exp.yaml --set source.max_words=390");
    let scored = scratch.results("score runs/exp/translations.tsv test.tsv --out listed");
    for key in ["words", "covered", "precision_at", "mrr_at", "precision_interval_at"] {
        assert_eq!(scored["test"][key], run["test"][key], "{key}");
    }
    assert_eq!(scratch.results("compare runs/exp listed")["comparisons"][0]["words"], 90);
    assert_says(&scratch.read("listed/report.html"), &["no prediction", "What was scored"]);
}

#[test]
fn words_without_a_prediction_are_uncovered_unless_they_are_to_be_wrong() {
    let scratch = Scratch::new();
    scratch.write("gold.tsv", "dog\thund\ndog\tköter\ncat\tkatze\nfox\tfuchs\nowl\teule\n");
    scratch.write("said.tsv", "Cat\tmaus\ndog\tKöter\nCat\tkatze\nfox\twolf\nbee\tbiene\n");
    let printed = scratch.ok("score said.tsv gold.tsv -k 1,2 --out some");
    assert_says(&printed.err, &["1 of 4 test words have no prediction", "P@1 25.0%"]);
    let test = &scratch.json("some/results.json")["test"];
    assert_eq!(test["precision_at"], json!({ "1": 1.0 / 3.0, "2": 2.0 / 3.0 }));
    assert_eq!((&test["coverage"], &test["mrr_at"]["2"]), (&json!(0.75), &json!(0.5)));
    assert_says(&scratch.read("some/translations.tsv"), &["owl\t\t\t\t\t\t\tno_prediction\teule"]);

    let all = scratch.results("score said.tsv gold.tsv -k 1,2 --missing wrong --out all");
    assert_eq!(all["test"]["precision_at"], json!({ "1": 0.25, "2": 0.5 }));
    assert_eq!(scratch.results("compare all all")["comparisons"][0]["words"], 4);
    assert_eq!(precision(&scratch.results("score said.tsv gold.tsv --match exact")), 0.0);
    assert_says(&scratch.ok("score said.tsv gold.tsv").err, &["P@10 is only P@2"]);
    scratch.fails("score train.tsv gold.tsv", &["train.tsv", "none of the 4 test words"]);
}

#[test]
fn reverse_is_the_config_with_its_sides_swapped() {
    let scratch = Scratch::new();
    for name in ["train", "test", "all"] {
        let pairs = scratch.read(&format!("{name}.tsv"));
        let swapped = pairs.replace("en", "_").replace("de", "en").replace('_', "de");
        scratch.write(&format!("back-{name}.tsv"), swapped);
    }
    for dictionary in ["{train: _train.tsv, test: _test.tsv}", "_all.tsv"] {
        let config = |sides: &str, prefix| {
            format!("{sides}\ndictionary: {}", dictionary.replace('_', prefix))
        };
        scratch.write("exp.yaml", config("source: en.vec\ntarget: de.vec\nreverse: true", ""));
        scratch.write("back.yaml", config("source: de.vec\ntarget: en.vec", "back-"));
        let [reversed, swapped] =
            ["exp", "back"].map(|name| scratch.results(&format!("run {name}.yaml")));
        assert_eq!(
            (&reversed["test"], &reversed["signature"]),
            (&swapped["test"], &swapped["signature"])
        );
        assert_eq!(scratch.results("run runs/exp/config.yaml --out again"), reversed);
    }
    assert_says(&scratch.ok("translate runs/exp de3").out, &["en3"]);
    assert_says(&scratch.read("runs/exp/report.html"), &["de → en"]);
    scratch.fails("run exp.yaml --set dictionary.reviews=test.tsv", &["`reverse`", "swap"]);
}
