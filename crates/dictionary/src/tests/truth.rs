//! A pair is known only if a person gave or accepted it.

use lexmap_core::progress::Silent;

use super::*;

fn known(bytes: impl AsRef<[u8]>) -> Result<Vec<WordPair>, String> {
    with_file(bytes, |path| {
        Ok(Dictionary::read_known(path, &TableOptions::default(), &Silent)?.pairs)
    })
}

fn exported(format: &str, origins: [&str; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut export =
        format.parse::<ExportFormat>().unwrap().start(&mut bytes, heading(["en", "de"])).unwrap();
    for (&(source, target), origin) in CLEAN[2..].iter().zip(origins) {
        let (cosine, confidence) = (Some(0.5), None);
        export
            .write(&ExportRow {
                details: &NO_DETAILS,
                is_noted: false,
                source,
                rank: 1,
                target,
                cosine,
                score: cosine,
                confidence,
                origin,
            })
            .unwrap();
    }
    export.finish().unwrap();
    bytes
}

#[test]
fn guesses_stay_guesses_in_every_format_that_has_an_origin() {
    for format in ["tsv", "csv", "xlsx", "jsonl", "lift", "tei", "tbx"] {
        let mixed = exported(format, ["seed", "induced", "review"]);
        assert_eq!(known(&mixed), Ok(pairs(&[CLEAN[2], CLEAN[4]])), "{format}");
        assert_eq!(read(&mixed), pairs(&CLEAN[2..]), "{format}");
        assert_says(
            &known(exported(format, ["induced"; 3])).unwrap_err(),
            &["unreviewed", "lexmap review"],
        );
    }
}

#[test]
fn a_verdict_in_a_seed_file_is_obeyed_or_refused() {
    let sheet = |rows: &str| known(format!("source,target,verdict,correction\n{rows}"));
    let rows = "door,Tür,yes,\ncat,Hund,no,Katze\nhouse,Maus,,\n";
    assert_eq!(sheet(rows), Ok(pairs(&CLEAN[3..])));
    for verdict in ["x", "nope"] {
        assert_says(
            &sheet(&format!("door,Tür,yes,\ncat,Hund,{verdict},\n")).unwrap_err(),
            &[":3", verdict],
        );
    }
}

#[test]
fn an_aligners_table_is_no_dictionary_but_one_with_counts_is() {
    let table = |scores: [&str; 4]| -> String {
        let rows = (0..20)
            .flat_map(|word| (0..4).map(move |n| format!("w{word} t{word}x{n} {}\n", scores[n])));
        rows.collect()
    };
    for scores in [["0.01", "0.9", "0.02", "0.07"], ["-4.6", "-0.1", "-3.9", "-2.7"]] {
        assert_says(&known(table(scores)).unwrap_err(), &["improbable", "rerank.evidence"]);
    }
    assert_eq!(known(table(["40", "25", "12", "3"])).unwrap().len(), 80);
    assert_says(&known("LEX\tcat\tKatze\t3\n").unwrap_err(), &["rerank.evidence"]);
}

#[test]
fn predictions_are_ordered_by_their_ranks_or_scores() {
    for table in ["source,rank,target\na,2,x\na,1,y\n", "source,target,score\na,x,0.1\na,y,0.8\n"] {
        let ranked =
            with_file(table, |path| Dictionary::read(path, &TableOptions::default(), &Silent));
        assert_eq!(ranked.unwrap().into_ranked_pairs(), pairs(&[("a", "y"), ("a", "x")]));
    }
}

#[test]
fn a_rejected_pair_is_no_seed_under_another_header() {
    let sheet =
        "Quelle,Ziel,Urteil,Korrektur,Zweck\ndoor,Tür,ja,,measure\ncat,Hund,nein,,measure\n";
    assert_says(&known(sheet).unwrap_err(), &["review sheet", "`verdict`"]);
    let marked = "source,target,correct\ndoor,Tür,yes\ncat,Hund,no\ncat,Katze,\n";
    assert_eq!(known(marked), Ok(pairs(&CLEAN[3..])));
    assert_eq!(known("Wort;Übersetzung\ndoor;Tür\ncat;Katze\n"), Ok(pairs(&CLEAN[3..])));
}

#[test]
fn scores_count_wherever_they_stand() {
    let rows = (0..20).flat_map(|word| {
        [0.01, 0.9, 0.02, 0.07].map(|score| format!("{score}\tw{word}\tt{word}x{score}\n"))
    });
    assert_says(&known(rows.collect::<String>()).unwrap_err(), &["improbable"]);
    let is_doubtful = |[x, y, z]: [u32; 3]| {
        let table = format!("a\tx\t{x}\na\ty\t{y}\na\tz\t{z}\n");
        let read = with_file(table, |path| Dictionary::read(path, &Default::default(), &Silent));
        read.unwrap().has_another_order()
    };
    assert_eq!([[1, 2, 3], [9, 5, 5], [2, 3, 1]].map(is_doubtful), [false, false, true]);
}

#[test]
fn quotation_marks_in_two_rows_do_not_join_them() {
    assert_eq!(read("a\t\"b\nc\"\td\n"), pairs(&[("a", "\"b"), ("c\"", "d")]));
}

#[test]
fn a_list_of_words_is_the_first_column_of_a_table() {
    for text in
        ["ice cream\ncat\n", "word,reason\nice cream,long\n\"cat\",rude\n", "ice cream;1\ncat;2\n"]
    {
        assert_eq!(with_file(text, read_word_column).unwrap(), ["ice cream", "cat"], "{text}");
    }
}
