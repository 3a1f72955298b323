//! Which words stand in a dictionary: lemmas, and the filters.

use super::toy::*;

fn lines(language: &str, numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| word(language, number) + "\n").collect()
}

/// Words 500 to 599 are forms of words 400 to 499, with nearly their vectors.
fn inflected() -> Toy {
    let toy = Toy::new();
    for (language, turn, noise) in [("en", 0, 0.0), ("de", 1, 0.3)] {
        let mut all = vectors(turn, noise);
        for number in 500..WORDS {
            let form = &all.row(number - 100) + &all.row(number) * 0.1;
            all.row_mut(number).assign(&form);
        }
        toy.language(&format!("{language}.vec"), language, all);
    }
    let table = |language, row: fn(String, String) -> String| {
        (500..WORDS).map(|n| row(word(language, n), word(language, n - 100))).collect::<String>()
    };
    toy.write("en.lemmas", table("en", |form, lemma| format!("{form}\t{lemma}\n")));
    toy.write("de.lemmas", table("de", |form, lemma| format!("{lemma}\t{form}\tN;PL\n")));
    toy
}

#[test]
fn forms_are_merged_on_both_sides_and_their_confidence_is_combined() {
    let toy = inflected();
    toy.dictionary("train.tsv", ["en", "de"], 0..SEEDS);
    toy.write("forms.txt", lines("en", 400..WORDS));
    let entries = |flags: &str| {
        toy.ok(&format!("run config.yaml --set confidence=true {flags}"));
        toy.ok("induce run --list forms.txt").rows()
    };
    let mean = |rows: &[Row]| {
        rows.iter().map(|row| number(row, "confidence")).sum::<f64>() / rows.len() as f64
    };
    let plain = entries("");
    let scores = toy.results()["test"].clone();
    let merged = entries("--set source.lemmas=en.lemmas --set target.lemmas=de.lemmas");
    assert_eq!(column(&merged, "source").join("\n") + "\n", lines("en", 400..500));
    assert!(precision(&plain, ["en", "de"]) < 0.8 && precision(&merged, ["en", "de"]) > 0.9);
    assert!(mean(&merged) > mean(&plain) + 0.05, "{} {}", mean(&merged), mean(&plain));
    let mut test = toy.results()["test"].take();
    assert!(test.as_object_mut().unwrap().shift_remove("precision_by_lemma_at").is_some());
    assert_eq!(test, scores);

    // The run keeps the tables, and a verdict on a lemma holds for its forms.
    std::fs::remove_file(toy.path("de.lemmas")).unwrap();
    let forms = lines("de", 500..WORDS);
    let all = toy.ok("induce run -k 5").rows();
    assert!(all.len() == 5 * 300 && all.iter().all(|row| !forms.contains(&row["target"])));
    toy.write(
        "sheet.tsv",
        format!("source\ttarget\tverdict\n{}\t{}\tno\n", word("en", 400), word("de", 400)),
    );
    assert!(toy.entry(500, "").concat().contains(&word("de", 400)));
    assert!(!toy.entry(500, "--reviews sheet.tsv").concat().contains(&word("de", 400)));
}

#[test]
fn filters_choose_the_words_of_both_sides() {
    let toy = Toy::trained("--set mapping=auto");
    let induce = |flags: &str| toy.ok(&format!("induce run {flags}")).rows();
    let few = lines("de", 300..303);
    toy.write("few.txt", &few);
    let allowed = induce("--targets few.txt");
    assert!(allowed.len() == 400 && allowed.iter().all(|row| few.contains(&row["target"])));

    let banned = lines("en", 200..300) + &lines("de", 300..400);
    toy.write("banned.txt", &banned);
    let rest = induce("--exclude banned.txt -k 2");
    assert_eq!(rest.len(), 600);
    assert!(
        rest.iter().all(|row| !banned.contains(&row["source"]) && !banned.contains(&row["target"]))
    );
    assert_eq!(induce("--letters-only").len(), 0);

    let confidences = |flags: &str| {
        let mut all: Vec<f64> = induce(flags).iter().map(|row| number(row, "confidence")).collect();
        all.sort_by(|a, b| b.total_cmp(a));
        all
    };
    let all = confidences("");
    assert_eq!(confidences("--best 25"), all[..25]);
    assert_eq!(confidences("--min-confidence 0.6"), all[..all.partition_point(|&c| c >= 0.6)]);
}
