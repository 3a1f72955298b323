//! A run of each released format still opens, and answers as it did when it was saved.

use std::path::Path;

use crate::common::{Scratch, precision};

/// Copies, so that a run is found in a place other than the one it was saved in.
fn fixtures(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for folder in names.iter().flat_map(|name| [name.to_string(), format!("{name}/run")]) {
        std::fs::create_dir(scratch.path(&folder)).unwrap();
        for entry in std::fs::read_dir(from.join(&folder)).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                std::fs::copy(entry.path(), scratch.path(&folder).join(entry.file_name())).unwrap();
            }
        }
    }
    scratch
}

/// Each first candidate's source, target, cosine and confidence.
fn firsts(tsv: &str) -> Vec<(String, String, f64, f64)> {
    let rows: Vec<Vec<&str>> = tsv.lines().map(|line| line.split('\t').collect()).collect();
    let confidence = rows[0].iter().position(|&name| name == "confidence").unwrap();
    let first = |row: &Vec<&str>| {
        (row[0].into(), row[2].into(), row[3].parse().unwrap(), row[confidence].parse().unwrap())
    };
    rows.iter().filter(|row| row[1] == "1").map(first).collect()
}

#[test]
fn format_1_translates_as_it_did() {
    let scratch = fixtures(&["format-1"]);
    let saved = firsts(&scratch.read("format-1/run/translations.tsv"));
    let words: Vec<&str> = saved.iter().map(|first| first.0.as_str()).collect();
    let now = firsts(&scratch.ok(&format!("translate format-1/run {}", words.join(" "))).out);
    assert!(saved.len() > 20 && now.len() == saved.len());
    for (now, saved) in now.iter().zip(&saved) {
        assert_eq!((&now.0, &now.1), (&saved.0, &saved.1));
        assert!(
            (now.2 - saved.2).abs() < 1e-3 && (now.3 - saved.3).abs() < 2e-3,
            "{now:?} {saved:?}"
        );
    }
}

#[test]
fn format_1_can_be_compared_and_run_again() {
    let scratch = fixtures(&["format-1"]);
    let paths = "--set source.path=format-1/en.vec --set target.path=format-1/de.vec \
                 --set dictionary.path=format-1/pairs.tsv";
    let again = scratch.results(&format!("run format-1/run/config.yaml {paths} --out again"));
    let saved = scratch.json("format-1/run/results.json");
    for part in ["/source", "/target", "/train/pairs", "/test/words", "/test/covered"] {
        assert_eq!(again.pointer(part).unwrap(), saved.pointer(part).unwrap(), "{part}");
    }
    // Learning has changed since, so the saved model is what must give the saved score exactly.
    let tested = firsts(&scratch.read("format-1/run/translations.tsv"));
    let words: Vec<&str> = tested.iter().map(|first| first.0.as_str()).collect();
    let now = scratch.ok(&format!("translate format-1/run -k 1 {}", words.join(" "))).out;
    let pairs = scratch.read("format-1/pairs.tsv");
    let is_right = |first: &&(String, String, f64, f64)| {
        pairs.lines().any(|line| line == format!("{}\t{}", first.0, first.1))
    };
    assert_eq!(
        firsts(&now).iter().filter(is_right).count() as f64 / words.len() as f64,
        precision(&saved)
    );
    assert!(scratch.ok("compare format-1/run again").out.contains("P@1"));
}

/// Every row must have the words, the rank and the origin that it had, and nearly its figures.
#[track_caller]
fn assert_same_dictionary(now: &str, saved: &str) {
    assert!(saved.lines().count() > 200);
    assert_eq!(now.lines().count(), saved.lines().count());
    for (now, saved) in now.lines().zip(saved.lines()) {
        let agree = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs() < 2e-3,
            _ => a == b,
        };
        assert!(now.split('\t').zip(saved.split('\t')).all(agree), "{now}\n{saved}");
    }
}

#[test]
fn format_2_gives_the_dictionary_that_it_gave() {
    let scratch = fixtures(&["format-2"]);
    let now = scratch.ok("induce format-2/run --with-known -k 2").out;
    assert_same_dictionary(&now, &scratch.read("format-2/dictionary.tsv"));
}

#[test]
fn a_run_and_a_sheet_of_release_0_2_give_the_dictionary_that_they_gave() {
    let scratch = fixtures(&["format-2", "release-0.2"]);
    let induce = "induce release-0.2/run --reviews release-0.2/sheet.csv --with-known -k 2";
    assert_same_dictionary(&scratch.ok(induce).out, &scratch.read("release-0.2/dictionary.tsv"));
}

#[test]
fn format_3_and_its_book_give_the_dictionary_that_they_gave() {
    let scratch = fixtures(&["format-3"]);
    let induce = "induce format-3/run --reviews format-3/book.csv --with-known --examples 1 -k 2";
    assert_same_dictionary(&scratch.ok(induce).out, &scratch.read("format-3/dictionary.tsv"));
}
