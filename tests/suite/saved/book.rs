//! The book, and its way through an editor's hands.

use std::collections::BTreeSet;

use super::toy::*;

pub(super) const MAKE: &str = "induce run --entries --words 60";

pub(super) fn en(number: usize) -> String {
    word("en", number)
}

/// Saves the rows as a spreadsheet would, with the columns in another order.
pub(super) fn save(toy: &Toy, file: &str, book: &[Row]) {
    let header: BTreeSet<&String> = book.iter().flat_map(Row::keys).collect();
    let line = |row: &Row| {
        Vec::from_iter(header.iter().map(|&name| row.get(name).map_or("", |cell| cell))).join("\t")
            + "\n"
    };
    toy.write(
        file,
        Vec::from_iter(header.iter().map(|name| name.as_str())).join("\t")
            + "\n"
            + &String::from_iter(book.iter().map(line)),
    );
}

pub(super) fn set(book: &mut [Row], source: &str, cells: &[(&str, &str)]) {
    let row = book.iter_mut().find(|row| row["source"] == source).unwrap();
    row.extend(cells.iter().map(|&(name, text)| (name.into(), text.into())));
}

/// These cells of each of a headword's rows.
pub(super) fn entry(book: &[Row], source: &str, names: &str) -> Vec<String> {
    let cells = |row: &Row| Vec::from_iter(names.split(' ').map(|name| &*row[name])).join("|");
    book.iter().filter(|row| row["source"] == source).map(cells).collect()
}

fn guids(lift: &str) -> BTreeSet<&str> {
    lift.split(" guid=\"").skip(1).map(|rest| &rest[..36]).collect()
}

#[test]
fn every_kind_of_edit_reaches_the_next_book_and_the_one_after_it() {
    let toy = Toy::trained("--set confidence=true");
    let first = toy.ok(MAKE).rows();
    assert!(first.len() == SEEDS + 60 && column(&first, "source").is_sorted());
    let mut book = first.clone();
    set(&mut book, &en(201), &[("verdict", "yes")]);
    set(
        &mut book,
        &en(202),
        &[("verdict", "no"), ("correction", "Haus"), ("comment", "a building")],
    );
    set(&mut book, &en(203), &[("verdict", "drop")]);
    set(&mut book, &en(204), &[("target", "der Hund"), ("pos", "n.")]);
    set(&mut book, &en(205), &[("source", "renamed")]);
    set(&mut book, &en(206), &[("comment", "ask Mum")]);
    set(&mut book, &en(207), &[("verdict", "no")]);
    set(&mut book, &en(1), &[("target", "anders")]);
    book.retain(|row| ![en(208), en(2)].contains(&row["source"]));
    book.push(Row::from([("source".into(), "to sing".into()), ("target".into(), "singen".into())]));
    book.push(Row::from([("source".into(), en(400))]));
    book.reverse();
    save(&toy, "rounds/1.tsv", &book);

    let check = |next: &[Row]| {
        let old = |number| entry(&first, &en(number), "target").concat();
        assert_eq!(entry(next, &en(201), "target origin"), [old(201) + "|review"]);
        assert_eq!(entry(next, &en(202), "target comment"), ["Haus|a building"]);
        assert_eq!(entry(next, &en(204), "target pos origin"), ["der Hund|n.|review"]);
        assert_eq!(entry(next, "renamed", "target"), [old(205)]);
        assert_eq!(entry(next, &en(206), "target comment origin"), [old(206) + "|ask Mum|induced"]);
        assert!(!entry(next, &en(207), "target").contains(&old(207)));
        assert_eq!(entry(next, &en(1), "target"), ["anders"]);
        assert_eq!(entry(next, "to sing", "target origin"), ["singen|review"]);
        assert_eq!(entry(next, &en(400), "source").len(), 1);
        assert!(
            [203, 205, 208, 2].iter().all(|&number| entry(next, &en(number), "source").is_empty())
        );
    };
    let second = toy.ok(&format!("{MAKE} --reviews rounds"));
    check(&second.rows());
    assert_eq!(entry(&second.rows(), &en(209), "origin"), ["induced"]);
    assert!(!second.err.contains("measured") && !second.err.contains("verdicts"), "{}", second.err);
    // The last book alone is enough, in any format and under any cut.
    for file in ["2.xlsx", "2.csv", "rounds/2.tsv"] {
        toy.ok(&format!("{MAKE} --reviews rounds/1.tsv -o {file}"));
        assert_eq!(toy.ok(&format!("{MAKE} --reviews {file}")).out, second.out, "{file}");
    }
    check(&toy.ok(&format!("{MAKE} --reviews rounds --best 1")).rows());
    toy.ok("run config.yaml --set dictionary.reviews=2.xlsx --out again");
    check(&toy.ok("induce again --entries --words 60").rows());
    toy.ok("convert rounds/1.tsv converted.tsv");
    check(&rows(&toy.read("converted.tsv")));

    toy.ok(&format!("{MAKE} -o 1.lift"));
    toy.ok(&format!("{MAKE} --reviews rounds -o 2.lift"));
    toy.ok("convert 2.xlsx converted.lift");
    let [before, after, converted] =
        ["1.lift", "2.lift", "converted.lift"].map(|file| toy.read(file));
    assert_eq!(guids(&after), guids(&converted));
    assert_eq!(
        guids(&after).difference(&guids(&before)).count(),
        2,
        "only the added headwords are new"
    );
}

#[test]
fn an_untouched_book_says_nothing_and_a_part_of_one_deletes_nothing() {
    let toy = Toy::trained("");
    let (first, book) = (toy.ok(MAKE).out, toy.ok(MAKE).rows());
    let next = |sheets: &str| toy.ok(&format!("{MAKE} --reviews {sheets}"));
    save(&toy, "same.tsv", &book);
    assert_eq!(next("same.tsv").out, first);
    toy.write("titled.tsv", format!("My dictionary\nEdited in\tMay\n\n{}", toy.read("same.tsv")));
    assert_eq!(next("titled.tsv").out, first);
    save(&toy, "halves/a.tsv", &book[..150]);
    save(&toy, "halves/b.tsv", &book[150..]);
    assert_eq!(next("halves").out, first);
    save(&toy, "few.tsv", &book[..20]);
    assert!(next("few.tsv").out == first && next("few.tsv").err.contains("excerpt"));
    // A block, and a pattern.
    for keeps in [|row: usize| !(40..160).contains(&row), |row: usize| !row.is_multiple_of(3)] {
        let kept: Vec<Row> =
            (0..book.len()).filter(|&row| keeps(row)).map(|row| book[row].clone()).collect();
        save(&toy, "cut.tsv", &kept);
        assert_eq!(column(&next("cut.tsv").rows(), "source"), column(&kept, "source"));
    }
}

#[test]
fn what_the_seeds_say_reaches_every_export_and_comes_back_from_it() {
    let toy = Toy::new();
    let (noun, verb) =
        (format!("{}\tel {}", en(0), word("de", 0)), format!("to {}\t{}", en(1), word("de", 1)));
    let rest: String = (2..SEEDS).map(|n| format!("{}\t{}\n", en(n), word("de", n))).collect();
    let notes =
        format!("{noun}\tnoun\t<pet> & co\t=informal\tdogs\n{noun}\tnoun\tperson\n{verb}\tverb\n");
    toy.write(
        "train.tsv",
        format!("English\tGerman\tPart of speech\tSense\tNotes\tPlural\n{notes}{rest}"),
    );
    // A fifth of a single file is held out to test on.
    toy.ok("run config.yaml --set dictionary.test=null --set dictionary=train.tsv");
    for format in ["tsv", "csv", "xlsx", "lift", "tei", "tbx", "jsonl"] {
        toy.ok(&format!("induce run --entries --words 60 -o book.{format}"));
        let book = toy.ok(&format!("convert book.{format} -")).rows();
        let first = format!("'el {}|noun|<pet> & co|'=informal; Plural: dogs|seed", word("de", 0));
        assert_eq!(
            entry(&book, &en(0), "target pos sense comment origin"),
            [first, format!("'el {}|noun|person||seed", word("de", 0))],
            "{format}"
        );
        assert_eq!(entry(&book, &format!("'to {}", en(1)), "pos"), ["verb"]);
        assert_eq!(
            column(&book, "origin").iter().filter(|origin| **origin == "seed").count(),
            SEEDS + 1,
            "{format}"
        );
    }
    toy.ok("induce run --entries --words 5 -o book.html");
    assert_says(&toy.read("book.html"), &["&lt;pet&gt; &amp; co", "Plural: dogs"]);
    toy.ok("run config.yaml");
    assert_says(
        &toy.ok("induce run --with-known --words 5").out,
        &["\tnoun\t\t<pet> & co; person\t"],
    );
}

#[test]
fn listed_words_get_blanks_and_reviews_ask_about_the_gaps_and_the_least_sure() {
    let toy = Toy::trained("--set confidence=true");
    let words: Vec<String> = (300..340).rev().map(en).chain(["unheard".into()]).collect();
    toy.write("list.txt", words.join("\n"));
    let cut = "--list list.txt --best 10";
    let printed = toy.ok(&format!("induce run --entries {cut}"));
    let book = printed.rows();
    assert!(words.iter().all(|word| entry(&book, word, "source").len() == 1));
    assert_says(&printed.err, &["31 of the words have a blank"]);
    assert_says(
        &toy.ok("induce run --entries --words 150 --best 1").err,
        &["leaves out 149 words", "of the 100 commonest"],
    );

    let sheet = |flags: &str| toy.ok(&format!("review run {cut} {flags} -o -")).rows();
    let is_blank = |word: &String| entry(&book, word, "target") == [""];
    let blanks: Vec<String> =
        (300..340).map(en).chain(["unheard".into()]).filter(is_blank).collect();
    let gaps = sheet("--aim gaps");
    assert!(column(&gaps, "source") == blanks && gaps[30]["target"].is_empty());
    assert_eq!(column(&sheet("--aim gaps -n 1 -k 3"), "aim"), ["gaps", "further", "further"]);
    let proof = sheet("--aim proof");
    let sureness = |row: &Row| entry(&book, &row["source"], "confidence").concat();
    assert!(proof.len() == 10 && proof.iter().map(sureness).is_sorted());

    let mut answers = gaps.clone();
    set(&mut answers, "unheard", &[("correction", "unerhört"), ("comment", "rare")]);
    set(&mut answers, &blanks[0], &[("verdict", "drop")]);
    save(&toy, "gaps.tsv", &answers);
    let next = toy.ok(&format!("induce run --entries {cut} --reviews gaps.tsv")).rows();
    assert_eq!(entry(&next, "unheard", "target comment"), ["unerhört|rare"]);
    assert!(entry(&next, &blanks[0], "source").is_empty());
}

#[test]
fn lemma_tables_give_grammar_and_capitals_and_a_mismatch_counts_against_a_candidate() {
    let toy = Toy::trained("--set confidence=true");
    let candidates = |number| toy.ok(&format!("translate run {} -k 2", en(number))).rows();
    let is_close = |&n: &usize| {
        number(&candidates(n)[1], "confidence") > 0.5 * number(&candidates(n)[0], "confidence")
    };
    let close = (400..WORDS).find(is_close).unwrap();
    let (source, before) = (en(close), candidates(close));
    let [verb, noun] = [0, 1].map(|rank| &before[rank]["target"]);
    let capital = noun.replace("de", "De");
    toy.write("en.tsv", format!("{source}\t{source}\tN;SG\n"));
    toy.write("de.tsv", format!("{verb}\t{verb}\tV;NFIN\n{capital}\t{capital}\tN;NEUT;SG\n"));
    toy.write("de.conllu", format!("# text = a b\n1\t{verb}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n2\t{capital}\t{capital}\tNOUN\tNN\tCase=Nom|Gender=Neut\t1\tobj\t_\t_\n"));
    let line = |word: &str, code, pos, tags| {
        format!(
            r#"{{"word":"{word}","lang_code":"{code}","pos":"{pos}","senses":[{{"tags":[{tags}]}}]}}"#
        )
    };
    toy.write(
        "de.jsonl",
        [
            line(verb, "nl", "noun", ""),
            line(verb, "de", "verb", ""),
            line(&capital, "de", "noun", r#""neuter""#),
        ]
        .join("\n"),
    );
    toy.write("list.txt", &source);
    for table in ["de.tsv", "de.conllu", "de.jsonl"] {
        toy.ok(&format!("run config.yaml --set confidence=true --set source.lemmas=en.tsv --set target.lemmas={table}"));
        let book = toy.ok("induce run --entries --list list.txt").rows();
        assert_eq!(
            entry(&book, &source, "pos target target_gender"),
            [format!("noun|{capital}|n")],
            "{table}"
        );
    }

    // What an editor has emptied or retyped stays so, in later rounds and in a converted book.
    let make = "induce run --entries --list list.txt";
    for cells in [[("pos", ""), ("target_gender", "")], [("pos", "name"), ("target_gender", "f")]] {
        let mut book = toy.ok(make).rows();
        set(&mut book, &source, &cells);
        save(&toy, "1.tsv", &book);
        toy.ok(&format!("{make} --reviews 1.tsv -o 2.xlsx"));
        toy.ok("convert 2.xlsx 3.csv");
        for file in ["1.tsv", "2.xlsx", "3.csv"] {
            let next = toy.ok(&format!("{make} --reviews {file}")).rows();
            let expected = cells.map(|cell| cell.1).join("|");
            assert_eq!(entry(&next, &source, "pos target_gender"), [expected], "{file}");
        }
    }

    // A word that the table lacks follows the table's other nouns.
    toy.write(
        "de.tsv",
        (0..12)
            .map(|n| word("de", n).replace("de", "De"))
            .map(|n| format!("{n}\t{n}\tN;SG\n"))
            .collect::<String>(),
    );
    toy.ok("run config.yaml --set confidence=true --set source.lemmas=en.tsv --set target.lemmas=de.tsv");
    let book = toy.ok("induce run --entries --list list.txt").rows();
    assert_eq!(entry(&book, &source, "target"), [verb.replace("de", "De")]);
    assert!(entry(&book, &source, "confidence")[0].parse::<f64>().is_ok());
}

#[test]
fn a_book_carries_the_sample_that_its_confidence_rests_on() {
    let toy = Toy::trained("--set confidence=true");
    toy.ok("review run --words 60 -n 40 -o sample.tsv");
    let mut sample = rows(&toy.read("sample.tsv"));
    for (number, row) in sample.iter_mut().enumerate() {
        row.insert("verdict".into(), if number % 4 == 0 { "no" } else { "yes" }.into());
    }
    save(&toy, "answers.tsv", &sample);
    let summary = |sheet: &str| {
        let all = toy.ok(&format!("{MAKE} --json --reviews {sheet}")).json();
        ["basis", "estimated_precision", "measured_precision"].map(|key| all[key].clone())
    };
    toy.ok(&format!("{MAKE} --reviews answers.tsv -o rounds/1.xlsx"));
    toy.ok(&format!("{MAKE} --reviews rounds/1.xlsx -o 2.csv"));
    toy.ok("convert 2.csv 3.tsv");
    let expected = summary("answers.tsv");
    assert_eq!(expected[0], "40 verdicts");
    for sheets in ["rounds", "2.csv", "3.tsv", "answers.tsv --reviews 2.csv"] {
        assert_eq!(summary(sheets), expected, "{sheets}");
    }
}

#[test]
fn edits_mean_what_their_editor_meant_after_training_too() {
    let toy = Toy::trained("");
    let first = toy.ok(MAKE).rows();
    let old = |number| entry(&first, &en(number), "target").concat();
    let mut book = first.clone();
    book.push(Row::from([("source".into(), en(201)), ("target".into(), "zweiter Sinn".into())]));
    set(&mut book, &en(202), &[("verdict", "no"), ("target", "werden")]);
    set(&mut book, &en(203), &[("verdict", "drop")]);
    set(&mut book, &en(204), &[("target", &format!("der {}", old(204)))]);
    save(&toy, "1.tsv", &book);
    let trained = toy.ok("run config.yaml --set dictionary.reviews=1.tsv --out again");
    assert!(!trained.err.contains("conflicting"), "{}", trained.err);
    let again = "induce again --entries --words 60";
    for command in [&format!("{MAKE} --reviews 1.tsv"), again] {
        let next = toy.ok(command).rows();
        let senses = ["zweiter Sinn|review".to_owned(), old(201) + "|induced"];
        assert_eq!(entry(&next, &en(201), "target origin"), senses, "{command}");
        assert_eq!(entry(&next, &en(202), "target"), ["werden"]);
    }

    let mut book = toy.ok(again).rows();
    book.push(Row::from([("source".into(), en(203))]));
    save(&toy, "2.tsv", &book);
    toy.ok(&format!("{again} --reviews 2.tsv -o 3.tsv"));
    let last = toy.ok(&format!("{again} --reviews 3.tsv")).rows();
    assert_eq!(entry(&last, &en(203), "target origin"), [old(203) + "|induced"]);
}

#[test]
fn a_book_in_reverse_can_be_trained_on() {
    let toy = Toy::trained("");
    let mut book = toy.ok(&format!("{MAKE} --reverse")).rows();
    set(&mut book, &word("de", 210), &[("target", &en(300))]);
    save(&toy, "back.tsv", &book);
    toy.ok("run config.yaml --set dictionary.reviews=back.tsv --out again");
    let next = toy.ok("induce again --entries --words 1").rows();
    assert_eq!(entry(&next, &en(300), "target origin"), [word("de", 210) + "|review"]);
}

#[test]
fn a_later_round_undoes_nothing_of_an_earlier_one() {
    let toy = Toy::trained("");
    let mut book = toy.ok(MAKE).rows();
    let [seed, guess] = [1, 202].map(|number| entry(&book, &en(number), "target").concat());
    let round = |book: &[Row]| {
        save(&toy, "edited.tsv", book);
        toy.ok(&format!("{MAKE} --reviews edited.tsv -o next.lift"));
        toy.ok(&format!("{MAKE} --reviews edited.tsv")).rows()
    };
    let guid_of = |word: &str| {
        let lift = toy.read("next.lift");
        let own = lift.split("<entry ").find(|entry| entry.contains(&format!(">{word}<")));
        own.unwrap().split_once("guid=\"").unwrap().1[..36].to_owned()
    };
    set(&mut book, &en(1), &[("target", &seed.to_uppercase())]);
    set(&mut book, &en(201), &[("source", "renamed")]);
    set(&mut book, &en(202), &[("verdict", "no")]);
    book = round(&book);
    let renamed = guid_of("renamed");

    set(&mut book, &en(1), &[("comment", "checked")]);
    set(&mut book, &en(202), &[("verdict", "drop")]);
    book.push(Row::from([("source".into(), en(201)), ("target".into(), "neu".into())]));
    book = round(&book);
    book.push(Row::from([("source".into(), en(202))]));
    book = round(&book);
    assert_eq!(entry(&book, &en(1), "target"), [seed.to_uppercase()]);
    assert!(guid_of("renamed") == renamed && guid_of(&en(201)) != renamed);
    assert!(matches!(&entry(&book, &en(202), "target")[..], [other] if *other != guess));
}
