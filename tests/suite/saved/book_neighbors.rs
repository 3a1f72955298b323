//! Rows of a book that share a word, of which an edit must reach only its own.

use super::book::{MAKE, en, entry, save, set};
use super::toy::*;

fn row(cells: &[(&str, &str)]) -> Row {
    cells.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// The next book, without the marks that keep its cells text.
fn next(toy: &Toy, make: &str, book: &[Row]) -> Vec<Row> {
    save(toy, "edited.tsv", book);
    plain(toy.ok(&format!("{make} --reviews edited.tsv")).rows())
}

fn plain(mut book: Vec<Row>) -> Vec<Row> {
    for cell in book.iter_mut().flat_map(Row::values_mut) {
        *cell = cell.trim_start_matches('\'').to_owned();
    }
    book
}

fn with_seeds(rows: &str) -> Toy {
    let toy = Toy::new();
    let rest: String = (4..SEEDS).map(|n| format!("{}\t{}\n", en(n), word("de", n))).collect();
    toy.write("train.tsv", format!("source\ttarget\tpos\n{rows}{rest}"));
    toy
}

#[test]
fn a_pair_that_is_annotated_in_two_ways_keeps_both_and_each_is_edited_by_itself() {
    let toy = Toy::new();
    let [el, la, un] = ["el", "la", "un"].map(|article| format!("{article} {}", word("de", 0)));
    let (verb, other) = (format!("to {}", en(1)), word("de", 300));
    let rest: String = (1..SEEDS).map(|n| format!("{}\t{}\n", en(n), word("de", n))).collect();
    let (noun, plain) = (en(0), word("de", 0));
    let annotated = format!("{noun}\t{el}\this\n{noun}\t{la}\thers\n{verb}\t{other}\n");
    toy.write("train.tsv", format!("source\ttarget\tcomment\n{annotated}{noun}\t{plain}\n{rest}"));
    toy.ok("run config.yaml");
    toy.write("list.txt", "the unheard");
    let make = "induce run --entries --list list.txt";
    let shown = |book: &[Row]| {
        let mut rows = entry(book, &noun, "target comment");
        rows.sort();
        rows.join(" ").replace('\'', "")
    };
    let first = toy.ok(make).rows();
    assert_eq!(shown(&first), format!("{el}|his {la}|hers"));

    let shown_verb =
        first.iter().find(|row| row["source"].ends_with(&verb)).unwrap()["source"].clone();
    let edits = [
        ("comment", "theirs", format!("{el}|theirs {la}|hers")),
        // A comment outlives its row.
        ("verdict", "no", format!("{la}|hers; his")),
        ("target", &un, format!("{la}|hers {un}|his")),
    ];
    for (number, (name, text, expected)) in edits.into_iter().enumerate() {
        let mut book = first.clone();
        set(&mut book, &noun, &[(name, text)]);
        set(&mut book, &shown_verb, &[("verdict", "drop")]);
        set(&mut book, "the unheard", &[("source", "unheard")]);
        save(&toy, "1.tsv", &book);
        toy.ok(&format!("{make} --reviews 1.tsv -o 2.xlsx"));
        toy.ok(&format!("run config.yaml --set dictionary.reviews=1.tsv --out run{number}"));
        let trained = make.replace("run", &format!("run{number}"));
        let commands = ["1.tsv", "2.xlsx"].map(|file| format!("{make} --reviews {file}"));
        for command in commands.into_iter().chain([format!("{trained} --reviews 2.xlsx"), trained])
        {
            let next = toy.ok(&command).rows();
            assert_eq!(shown(&next), expected, "{command}");
            assert_eq!(entry(&next, &en(1), "target"), [word("de", 1)], "{command}");
            assert_eq!(next.len(), first.len() - 1 - usize::from(text == "no"), "{command}");
            assert_eq!(entry(&next, "unheard", "target"), [""], "{command}");
        }
    }
}

#[test]
fn seeds_keep_their_own_annotations_capitals_and_grammar() {
    let ([a, b, c, d], [w, x, y, z]) = ([0, 1, 2, 3].map(en), [0, 1, 2, 3].map(|n| word("de", n)));
    let (capital, form) = (b.to_uppercase(), en(300));
    let toy = with_seeds(&format!(
        "{a}\t{w}\tverb\n{a}\tdas {w}\tnoun\n{capital}\t{x}\n{b}\t{w}\n\
         {c}\t{y}\n{c}\tdie {y}\n{d}\tder {z}\n"
    ));
    toy.write("de.tsv", format!("{y}\t{y}\tN;MASC;SG\n{z}\t{z}\tN;MASC;SG\n"));
    toy.write("en.tsv", format!("{d}\t{form}\tN;PL\n{}\t{c}\tV;PST\n", en(301)));
    toy.write("list.txt", &form);
    toy.ok("run config.yaml --set source.lemmas=en.tsv --set target.lemmas=de.tsv");
    let make = "induce run --entries --list list.txt";
    let mut book = plain(toy.ok(make).rows());
    assert_eq!(entry(&book, &a, "target pos"), [format!("{w}|verb"), format!("das {w}|noun")]);
    assert_eq!([&capital, &b].map(|word| entry(&book, word, "target").concat()), [&*x, &w]);
    assert_eq!(entry(&book, &c, "target pos target_gender"), [format!("die {y}|noun|")]);
    assert_eq!(entry(&book, &d, "target_gender origin"), ["m|seed"]);
    assert!(!entry(&book, &form, "origin").contains(&"seed".into()));

    set(&mut book, &d, &[("target", "anders")]);
    set(&mut book, &capital, &[("verdict", "drop")]);
    let book = next(&toy, make, &book);
    assert_eq!(entry(&book, &d, "target target_gender"), ["anders|"]);
    assert!(entry(&book, &capital, "target").is_empty() && entry(&book, &b, "target") == [&*w]);
}

#[test]
fn a_row_that_is_added_and_then_taken_out_leaves_the_others_as_they_were() {
    let toy = Toy::trained("");
    toy.write("list.txt", format!("{}\n{}\nunheard", en(201), en(202)));
    let make = "induce run --entries --list list.txt";
    let first = toy.ok(make).rows();
    let (seed, target) = (en(1), word("de", 1));
    let words = |book: &[Row]| {
        let mut all =
            Vec::from_iter(book.iter().map(|row| [&*row["source"], &row["target"]].join("|")));
        all.sort();
        all
    };
    let added = [
        [format!("{seed} (male)"), target.clone()],
        [seed.clone(), format!("der {target}")],
        [seed.clone(), target.clone()],
        [seed.to_uppercase(), target.clone()],
        [seed.clone(), target.to_uppercase()],
        [format!("{} (fig.)", en(201)), entry(&first, &en(201), "target").concat()],
        ["Unheard".into(), String::new()],
        [format!("to {seed}"), String::new()],
        [format!("{} (phone)", en(201)), "Anruf".into()],
        [format!("to {}", en(202)), String::new()],
        ["to unheard".into(), "zelten".into()],
    ];
    for [source, target] in added {
        let mut book = first.clone();
        book.push(row(&[("source", &source), ("target", &target), ("sense", "new")]));
        save(&toy, "rounds/1.tsv", &book);
        let second = next(&toy, make, &book);
        let expected = book.iter().map(|row| [&*row["source"], &row["target"]].join("|"));
        assert!(expected.clone().all(|pair| words(&second).contains(&pair)), "{source}");
        assert_eq!(second.len(), book.len(), "{source}");
        for verdict in [None, Some(if target.is_empty() { "drop" } else { "no" })] {
            let mut book = second.clone();
            book.retain_mut(|row| {
                let is_added = row["sense"] == "new";
                row.extend(verdict.filter(|_| is_added).map(|no| ("verdict".into(), no.into())));
                !is_added || verdict.is_some()
            });
            if verdict == Some("no") && entry(&first, &source, "source").is_empty() {
                // A no asks for another translation, so the headword would stay.
                continue;
            }
            save(&toy, "rounds/2.tsv", &book);
            assert_eq!(words(&next(&toy, make, &book)), words(&first), "{source} {verdict:?}");
            let all = toy.ok(&format!("{make} --reviews rounds")).rows();
            assert_eq!(words(&all), words(&first), "{source} {verdict:?}");
        }
    }
}

#[test]
fn a_sheet_that_a_book_has_taken_in_undoes_none_of_its_edits() {
    let toy = Toy::trained("--set confidence=true");
    let [a, b, c] = [201, 202, 203].map(en);
    let header = "source\ttarget\tverdict\tcorrection\tcomment\n";
    let answers = format!("{a}\t\t\tHaus\n{b}\t\t\tHund\tsaid so\n{c}\t\tdrop\n");
    toy.write("rounds/gaps.tsv", format!("{header}{answers}"));
    let mut book = toy.ok(&format!("{MAKE} --reviews rounds")).rows();
    set(&mut book, &a, &[("target", "Heim")]);
    set(&mut book, &b, &[("comment", "")]);
    book.push(row(&[("source", &c), ("target", "zurück")]));
    save(&toy, "rounds/book.tsv", &book);
    toy.ok(&format!("{MAKE} --reviews rounds/book.tsv -o later.xlsx"));
    for sheets in ["rounds", "later.xlsx --reviews rounds/gaps.tsv"] {
        let book = toy.ok(&format!("{MAKE} --reviews {sheets}")).rows();
        let shown = [&a, &b, &c].map(|word| entry(&book, word, "target comment").concat());
        assert_eq!(shown, ["Heim|", "Hund|", "zurück|"], "{sheets}");
    }

    // A new answer holds, and a mere remark puts no guess past the cut.
    toy.write(
        "new.tsv",
        format!("{header}{a}\tHeim\tno\tHof\n{}\tirgend\t\t\tnot sure\n", en(700)),
    );
    let book = toy.ok(&format!("{MAKE} --reviews new.tsv --reviews later.xlsx")).rows();
    assert_eq!(entry(&book, &a, "target"), ["Hof"]);
    assert!(entry(&book, &en(700), "target comment").concat().ends_with("|not sure"));
    assert!(!entry(&book, &en(700), "target").contains(&"irgend".into()));
}

#[test]
fn a_sense_is_edited_by_itself_and_a_dropped_seed_stays_out_when_its_word_returns() {
    let ([a, b, c], [x, y, z]) = ([0, 1, 2].map(en), [0, 1, 2].map(|n| word("de", n)));
    let toy = with_seeds(&format!(
        "{a}\t{x}\tnoun\n{a}\t{x}\tverb\n{b}\t{y}\tverb\n{b}\t{x}\n{c}\t{z}\tnoun\n{c}\t{x}\n"
    ));
    toy.ok("run config.yaml");
    let mut book = toy.ok(MAKE).rows();
    set(&mut book, &a, &[("comment", "common")]);
    set(&mut book, &b, &[("verdict", "drop")]);
    set(&mut book, &c, &[("verdict", "no")]);
    let capitals = entry(&book, &en(201), "target").concat().to_uppercase();
    set(&mut book, &en(201), &[("verdict", "no"), ("correction", &capitals)]);
    save(&toy, "rounds/1.tsv", &book);
    book = next(&toy, MAKE, &book);
    book.push(row(&[("source", &b), ("target", "neu")]));
    save(&toy, "rounds/2.tsv", &book);
    let second = next(&toy, MAKE, &book);
    let all = toy.ok(&format!("{MAKE} --reviews rounds")).rows();
    for book in [next(&toy, MAKE, &second), second, all] {
        let mut senses = entry(&book, &a, "pos comment");
        senses.sort();
        assert_eq!(senses, ["noun|common", "verb|"]);
        assert_eq!(entry(&book, &b, "target"), ["neu"]);
        assert_eq!(entry(&book, &en(201), "target"), [&*capitals]);
        assert_eq!(entry(&book, &c, "target pos"), [format!("{x}|")]);
    }
}

#[test]
fn accents_that_were_saved_apart_are_no_edit() {
    let toy = with_seeds(&format!("{}\tschön\n", en(0)));
    toy.ok("run config.yaml");
    let first = toy.ok(MAKE).out;
    toy.write("saved.tsv", first.replace('ö', "o\u{308}"));
    assert!(first.contains('ö') && toy.ok(&format!("{MAKE} --reviews saved.tsv")).out == first);
}
