use lexmap_core::origin::Repairs;

use super::*;
use crate::table::file::TableFile;

#[test]
fn any_punctuation_may_part_the_words() {
    let phrases = [("ice cream", "Eis"), ("e-mail", "elektronische Post"), ("rock & roll", "Rock")];
    let expected = [pairs(&CLEAN), pairs(&phrases), pairs(&[("home", "Heim, Haus")])].concat();
    let gaps = [
        " - ", " = ", " : ", " @ ", " -> ", " => ", " :: ", " – ", " — ", " → ", " <-> ", " ~ ",
        " / ", "  --  ", "\u{A0}: ", ": ", "= ", "=", "->", "—", "\t-\t", "\t=>\t",
    ];
    for gap in gaps {
        let text: String = expected.iter().map(|(a, b)| format!("{a}{gap}{b}\n")).collect();
        for text in [format!("English{gap}German\n{text}"), text] {
            assert_eq!(read_with(&text, ""), Ok((expected.clone(), String::new())), "{text}");
        }
    }
    assert_eq!(read("one - eins\n"), pairs(&[("one", "eins")]));
    assert_eq!(read(table("S - T\n").replacen('-', "–", 2)), pairs(&CLEAN));
    assert_eq!(read(table("S T\n").replacen(' ', " - ", 1)), pairs(&CLEAN));
    assert_eq!(read(table("S - T, x\n"))[0], ("house".into(), "Haus, x".into()));
    for options in ["columns: [1, 3]", "columns: [1, 2]", "delimiter: '-'", "delimiter: ' '"] {
        assert_eq!(read_with(table("S - T\n"), options).unwrap().0, pairs(&CLEAN), "{options}");
    }
    let (found, warning) = read_with(table("S - T\n") + "a - b - c\nno mark\n", "").unwrap();
    assert_eq!(found, pairs(&CLEAN));
    assert_says(&warning, &["line 6", "line 7"]);
}

#[test]
fn punctuation_inside_words_and_notes_parts_nothing() {
    assert_eq!(read(table("en:S de:T\n"))[0], ("en:house".into(), "de:Haus".into()));
    assert_eq!(read(table("S- T-\n"))[0], ("house-".into(), "Haus-".into()));
    assert_eq!(read(table("S -N\n"))[1], ("house".into(), "-1".into()));
    assert_eq!(read(table("S,T,noun - common\n")), pairs(&CLEAN));
    assert_eq!(read(table("S\tT\tsee: N\n")), pairs(&CLEAN));
}

#[test]
fn the_defaults_of_pandas_and_r_make_no_difference() {
    let saved = [
        ("~0~1\n", "N~S~T\n"),
        ("0~1\n", "S~T\n"),
        ("0~1~2\n", "S~T~0.5\n"),
        ("~mot~Wort\n", "N~S~T\n"),
        ("~\"Unnamed: 0\"~0~1\n", "N~N~S~T\n"),
        ("\"\"~\"V1\"~\"V2\"\n", "\"N\"~\"S\"~\"T\"\n"),
        ("\"X1\"~\"X2\"\n", "\"S\"~\"T\"\n"),
        ("\"V1\"~\"V2\"\n", "\"N\"~\"S\"~\"T\"\n"),
        ("\"source\"~\"target\"\n", "\"N\"~\"S\"~\"T\"\n"),
        ("\"mot\"~\"Wort\"\n", "\"N\"~\"S\"~\"T\"\n"),
        ("id~mot~Wort\n", "N~S~T\n"),
    ];
    for gap in [",", ";", "\t", " "] {
        for (top, row) in saved.iter().filter(|(top, _)| gap != " " || !top.contains("Unnamed")) {
            let text = (top.to_string() + &table(row)).replace('~', gap);
            assert_eq!(read_with(&text, ""), Ok((pairs(&CLEAN), String::new())), "{text}");
        }
    }
    assert_eq!(read(",0,1\n0,one,eins\n"), pairs(&[("one", "eins")]));
    assert_eq!(
        read_with(format!(",0\n{}", table("S,T\n")), ""),
        Ok((pairs(&CLEAN), String::new()))
    );
    assert_eq!(read("0 1\n1 5\n").len(), 2);
}

#[test]
fn three_words_are_columns_only_with_a_reason() {
    assert_says(
        &read_with(table("S das T\n"), "").unwrap_err(),
        &["input:1:", "tab", "`dictionary.columns: [1, 2]`"],
    );
    assert_eq!(read_with(table("S das T\n"), "columns: [1, 3]").unwrap().0, pairs(&CLEAN));
    assert_eq!(read(format!("source target note\n{}", table("S T xN\n"))), pairs(&CLEAN));
    let (found, warning) = read_with(table("S T noun\n"), "").unwrap();
    assert_eq!(found, pairs(&CLEAN));
    assert_says(&warning, &["third word", "`dictionary.columns: [1, 2]`"]);
}

#[test]
fn a_table_gives_any_columns_with_their_lines() {
    let csv = "A title\n\nverdict,target,note,source\nyes,Haus,\"a\nb\",house\n,Katze,,cat\n";
    let jsonl =
        "\n{\"source\":\"cat\",\"target\":\"Katze\"}\n{\"Verdict\":\"no\",\"source\":\"dog\"}\n";
    for (text, expected) in [(csv, ["4 house yes ", "6 cat  "]), (jsonl, ["2 cat  ", "3 dog no "])]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let (options, mut repairs) = (TableOptions::default(), Repairs::default());
        let file = TableFile::open(file.path(), &options, &mut repairs).unwrap();
        let mut table = file.table(&options, &mut Vec::new()).unwrap();
        let columns = ["source", "verdict", "correction"].map(|name| table.named(name));
        let mut rows = Vec::new();
        let read = table.read(columns, &mut repairs, |record, _| {
            rows.push(format!("{} {}", record.line, record.cells.join(" ")));
            Ok(())
        });
        read.unwrap();
        assert_eq!(rows, expected);
    }
}
