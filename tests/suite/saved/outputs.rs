//! Where the commands write, and where they refuse to.

use std::fs;

use super::toy::*;

#[test]
fn no_output_replaces_an_input() {
    let toy = Toy::trained("");
    toy.write("labels.tsv", format!("{}\tgood\n", word("en", 1)));
    let calls = [
        ("induce run -o", "train.tsv"),
        ("induce run -o", "test.tsv"),
        ("induce run -o", "run/translations.tsv"),
        ("induce run --format muse -o", "en.vec"),
        ("induce run --list labels.tsv -o", "labels.tsv"),
        ("transfer run labels.tsv -o", "labels.tsv"),
        ("apply run en.vec", "de.vec"),
        ("convert --max-words 5 en.vec", "en.vec"),
    ];
    for (call, file) in calls {
        let before = fs::read(toy.path(file)).unwrap();
        assert_says(&toy.fails(&format!("{call} ./{file}")), &[file, "would replace"]);
        assert_eq!(fs::read(toy.path(file)).unwrap(), before);
    }
}

#[test]
fn a_dash_is_standard_output() {
    let toy = Toy::trained("");
    for call in ["apply run en.vec", "convert en.vec"] {
        let summary = toy.ok(&format!("{call} out.vec --json")).json();
        assert_eq!(summary["words"], WORDS);
        assert_eq!(toy.ok(&format!("{call} - --json")).out, toy.read("out.vec"));
    }
    assert_says(&toy.fails("convert en.vec - --to npy"), &["word list"]);
    assert!(!toy.path("-").exists());
}

#[test]
fn transferred_labels_stay_text_in_a_spreadsheet() {
    let toy = Toy::trained("");
    toy.write("labels.tsv", format!("{}\t=1+1\n", word("en", 1)));
    toy.ok("transfer run labels.tsv -k 1 --words 1 -o out.csv");
    let start = format!("\u{FEFF}word,value,votes,nearest,cosine,gold\r\n{},'=1+1,", word("de", 0));
    assert_says(&toy.read("out.csv"), &[&start]);
}

#[test]
fn a_word_of_the_other_language_gets_a_hint() {
    let printed = Toy::trained("").ok(&format!("translate run {} --no-confidence", word("de", 1)));
    assert_says(&printed.err, &["add --reverse"]);
}
