//! Dictionaries as people bring them, through the real binary.

use std::ops::Range;

use crate::common::{Scratch, assert_says, pairs};

fn lines(words: Range<usize>, line: impl Fn(usize) -> String) -> String {
    words.map(|word| line(word) + "\n").collect()
}

/// Changes the words of a vector file.
fn rename(scratch: &Scratch, file: &str, names: &[(&str, &str)]) {
    let renamed = |text: String, (old, new): &(&str, &str)| {
        text.replace(&format!("\n{old} "), &format!("\n{new} "))
    };
    scratch.write(file, names.iter().fold(scratch.read(file), renamed));
}

#[test]
fn typed_lists_give_the_scores_of_the_clean_file() {
    let scratch = Scratch::new();
    rename(&scratch, "de.vec", &[("de250", "-")]);
    let clean = scratch.results("run exp.yaml");
    for gap in [" - ", ": "] {
        scratch.write("train.tsv", pairs(0..200).replace('\t', gap));
        scratch.write("test.tsv", pairs(300..400).replace('\t', gap));
        let typed = scratch.results("run exp.yaml");
        assert_eq!((&typed["test"], &typed["pairs"]), (&clean["test"], &clean["pairs"]));
    }
}

#[test]
fn a_column_with_hardly_any_words_is_a_warning() {
    let scratch = Scratch::new();
    scratch.write("test.tsv", lines(300..400, |n| format!("en{n}\tde7\tde{n}")));
    for command in ["run exp.yaml", "evaluate en.vec de.vec test.tsv"] {
        let said = ["test.tsv: 100 of 100", "same target word, \"de7\"", "`dictionary.columns`"];
        assert_says(&scratch.ok(command).err, &said);
    }
    scratch.write("test.tsv", lines(300..400, |n| format!("en{n}\tde{}", n % 3)));
    assert_says(&scratch.ok("run exp.yaml").err, &["only 3 target words"]);
    scratch.write("test.tsv", lines(300..400, |n| format!("en399\tde{n}")));
    assert_says(&scratch.ok("run exp.yaml").err, &["same source word"]);
}

#[test]
fn a_line_with_a_hash_is_a_pair_unless_it_looks_like_a_comment() {
    let scratch = Scratch::new();
    rename(&scratch, "en.vec", &[("en200", "#the"), ("en201", "#tag")]);
    rename(&scratch, "de.vec", &[("de200", "#der")]);
    let more = "#the #der\n#tag de201\n#rare #selten\n#en5 de6\n# a comment\n";
    scratch.write("train.tsv", pairs(0..200).replace('\t', " ") + more);
    assert_says(&scratch.ok("run exp.yaml").err, &["skipped as comments: 1 (\"#en5 de6\")"]);
    let counts = &scratch.json("runs/exp/results.json")["pairs"]["train"];
    assert_eq!([&counts["pairs"], &counts["usable"]], [203, 202]);
}

#[test]
fn a_header_that_could_be_a_pair_is_a_warning() {
    let scratch = Scratch::new();
    rename(&scratch, "en.vec", &[("en200", "no")]);
    rename(&scratch, "de.vec", &[("de200", "en")]);
    scratch.write("train.tsv", format!("no\ten\n{}", pairs(0..200)));
    assert_says(&scratch.ok("run exp.yaml").err, &["\"no en\" was taken", "`dictionary.header`"]);
    let kept = scratch.results("run exp.yaml --set dictionary.header=false");
    assert_eq!(kept["pairs"]["train"]["usable"], 201);
}

#[test]
fn tbx_asks_for_a_language_code() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    assert!(!scratch.ok("induce runs/exp --words 2 --format tbx").err.contains("TBX"));
    scratch.ok("run exp.yaml --set target.name=vectors");
    let printed = scratch.ok("induce runs/exp --words 2 -k 3 --format tbx");
    assert_says(&printed.err, &["\"vectors\"", "`target.name`"]);
    assert_eq!(printed.out.matches("<langSet xml:lang=\"und-x-target\">").count(), 2);
}
