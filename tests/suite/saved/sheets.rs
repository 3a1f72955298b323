//! Review sheets, on their way to a speaker and back.

use std::collections::HashSet;

use super::toy::*;

#[test]
fn a_sheet_skips_seeds_and_what_has_been_reviewed() {
    let toy = Toy::trained("");
    toy.ok("review run -n 60 --words 100 -o first.tsv");
    assert!(!toy.read("first.tsv").contains("confidence"));
    let first = toy.answer("first.tsv");
    toy.ok("review run --words 100 --reviews first.tsv -o second.tsv");
    let both = [first, rows(&toy.read("second.tsv"))].concat();
    let asked: HashSet<String> = both.iter().map(|row| row["source"].clone()).collect();
    assert_eq!(both.len(), 100);
    assert_eq!(asked, (SEEDS..SEEDS + 100).map(|n| word("en", n)).collect());

    let sample = |seed: u32| toy.ok(&format!("review run -n 20 --seed {seed} -o -")).out;
    assert!(sample(1) == sample(1) && sample(1) != sample(2));
}

#[test]
fn a_sheet_of_the_aim_learn_is_obeyed_and_measures_nothing() {
    let toy = Toy::trained("");
    toy.ok("review run -n 40 -o sheet.tsv");
    toy.answer("sheet.tsv");
    toy.write("sheet.tsv", toy.read("sheet.tsv").replace("measure", "learn"));
    let induced = toy.ok("induce run --with-known --reviews sheet.tsv --json").json();
    assert!(induced["known"] == SEEDS + 40 && induced["measured_precision"].is_null());
}

#[test]
fn a_sheet_survives_being_sorted_half_filled_and_saved_another_way() {
    let toy = Toy::trained("");
    toy.ok("review run -n 40 -o sheet.tsv");
    toy.answer("sheet.tsv");
    let text = toy.read("sheet.tsv");
    let unanswered =
        |line: &str| line.split('\t').take(2).collect::<Vec<_>>().join("\t") + "\t\t\tmeasure";
    let mut lines: Vec<String> = text.lines().take(21).map(str::to_owned).collect();
    lines.extend(text.lines().skip(21).map(unanswered));
    toy.write("half.tsv", lines.join("\n"));
    let dictionary = |sheet: &str| {
        let mut rows: Vec<String> = toy
            .ok(&format!("induce run --with-known --reviews {sheet}"))
            .out
            .lines()
            .map(Into::into)
            .collect();
        rows.sort();
        rows
    };
    let clean = dictionary("half.tsv");
    assert_eq!(clean.iter().filter(|row| row.ends_with("review")).count(), 20);

    lines.sort();
    let sorted = lines.join("\r\n");
    let utf16: Vec<u8> =
        format!("\u{FEFF}{sorted}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let german =
        sorted.replace("\tyes\t", "\tWAHR\t").replace("\tno\t", "\tFALSCH\t").replace('\t', ";");
    let quoted = format!("\"{}\"", sorted.replace('\t', "\",\"").replace("\r\n", "\"\n\""));
    for saved in [sorted.into_bytes(), utf16, german.into_bytes(), quoted.into_bytes()] {
        toy.write("saved", saved);
        assert_eq!(dictionary("saved"), clean);
    }
}

#[test]
fn words_that_a_spreadsheet_would_rewrite_come_back_as_they_were() {
    let toy = Toy::new();
    let odd = ["=1+1", "true", "mar-1", "\"x", "#tag", "a,b"];
    let mut text = toy.read("en.vec");
    for (number, name) in (500..).zip(odd) {
        text = text.replace(&format!("\n{} ", word("en", number)), &format!("\n{name} "));
    }
    toy.write("en.vec", text);
    toy.write("odd.txt", odd.join("\n"));
    toy.ok("run config.yaml");
    for (sheet, blank, filled) in [("s.tsv", "\t\t\tm", "\tyes\t\tm"), ("s.csv", ",,,m", ",yes,,m")]
    {
        toy.ok(&format!("review run --list odd.txt -o {sheet}"));
        assert_says(&toy.read(sheet), &["'=1+1", "'true", "'mar-1"]);
        toy.write(sheet, toy.read(sheet).replace(blank, filled));
        let rows = toy.ok(&format!("induce run --list odd.txt --reviews {sheet}")).rows();
        assert_eq!(
            (column(&rows, "source"), column(&rows, "origin")),
            (odd.into(), vec!["review"; 6])
        );
    }
    toy.ok("review run --list odd.txt -o s.xlsx");
    assert_says(&toy.ok("induce run --reviews s.xlsx").err, &["no row has a verdict yet"]);
}

#[test]
fn a_broken_sheet_is_an_error_with_its_row() {
    let toy = Toy::trained("");
    let faults = [
        ("source\ttarget\tverdict\na\tb\tyes\nc\td\thaus\n", ["sheet.tsv:3", "\"haus\""]),
        ("source\ttarget\tverdict\n\tb\tyes\n", ["sheet.tsv:2", "`source`"]),
        ("source\ttarget\na\tb\n", ["not a review sheet", "`verdict`"]),
    ];
    for (sheet, phrases) in faults {
        toy.write("sheet.tsv", sheet);
        assert_says(&toy.fails("translate run a --reviews sheet.tsv"), &phrases);
        assert_says(&toy.fails("run config.yaml --set dictionary.reviews=sheet.tsv"), &phrases);
    }
    toy.ok("review run -o page.html");
    assert_says(&toy.fails("induce run --reviews page.html"), &["Download"]);
}

#[test]
fn no_command_overwrites_verdicts() {
    let toy = Toy::trained("");
    for _ in 0..2 {
        toy.ok("review run -o sheet.tsv");
    }
    let begun = toy.read("sheet.tsv").replacen("\t\t\tmeasure", "\tnot sure\t\tmeasure", 1);
    toy.write("sheet.tsv", &begun);
    toy.write("sheet.txt", &begun);
    let calls = [
        "review run -o sheet.tsv",
        "induce run -o sheet.tsv",
        "convert en.vec sheet.txt",
        "apply run en.vec sheet.txt",
    ];
    for call in calls {
        assert_says(&toy.fails(call), &["--force"]);
    }
    assert_eq!([toy.read("sheet.tsv"), toy.read("sheet.txt")], [begun.clone(), begun]);
}
