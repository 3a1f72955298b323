use super::*;

#[test]
fn delimiters_quotes_and_line_ends_make_no_difference() {
    for gap in [" ", "   ", "\t", ",", ", ", ";", " ; ", "|"] {
        for row in ["S~T\n", "\"S\"~\"T\"\n", "S~T\r\n", "S~T\r", " S~T \n\n", "# a, b; c\nS~T\n"] {
            let text = table(&row.replace('~', gap));
            for text in [&text, text.trim_end(), &format!("\u{FEFF}{text}")] {
                assert_eq!(read_with(text, ""), Ok((pairs(&CLEAN), String::new())), "{text:?}");
            }
        }
    }
    assert_eq!(read(table("S T\n").replacen(' ', "\t", 2)), pairs(&CLEAN));
}

#[test]
fn headers_titles_and_further_columns_make_no_difference() {
    let tops = [
        "",
        "english~german~note\n",
        "EN~DE\n",
        "Source word~Target word~pos\n",
        "# exported today\nword~translation\n",
        "My word list\n\nEnglish~Deutsch~score\n",
        "Glossary~~\n~~\nEnglish~German~score\n",
        "Words, as of May\nsource~target\n",
    ];
    for gap in ["\t", ",", ";"] {
        for top in tops {
            for row in ["S~T\n", "S~T~0.9\n", "S~T~noun~~\n"] {
                let text = (top.to_owned() + &table(row)).replace('~', gap);
                assert_eq!(read(&text), pairs(&CLEAN), "{text:?}");
            }
        }
    }
    let others = [
        format!("english german\n{}", table("S T\n")),
        format!("A small glossary\nenglish german\n{}", table("S T\n")),
        table("S T 0.9\n"),
        format!("sep=;\n{}", table("S;T;0,9\n")),
        format!("target,pos,source\n{}", table("T,noun,S\n")),
        format!(",english,german\n{}", table("N,S,T\n")),
        format!("mot,Wort,poids\n{}", table("S,T,0.5\n")),
        format!("english,pos,german\n{}", table("S,noun,T\n")),
        format!("word,pos,translation\n{}", table("S,noun,T\n")),
        format!("#,english,german\n{}", table("N,S,T\n")),
        format!("Glossary,v2\nenglish,german\n{}", table("S,T\n")),
        format!("# size,\"large\n{}", table("S,T\n")),
        format!("sep=,\n{}", table("S,T,old; rare\n")),
        format!("english,german,note\n{}", table("S,T,old; rare\n")),
        table("0.5,S,T\n"),
        table(",,S,T\n"),
    ];
    for text in others {
        assert_eq!(read(&text), pairs(&CLEAN), "{text:?}");
    }
}

#[test]
fn a_first_pair_that_resembles_a_header_is_kept() {
    for first in ["english englisch", "german deutsch", "source quelle", "it es", "text text"] {
        assert_eq!(read(format!("{first}\n{}", table("S T\n"))).len(), 6, "{first}");
    }
    assert_eq!(read_with("english german\na b\n", "header: false").unwrap().0.len(), 2);
    assert_eq!(read_with("mot Wort\na b\n", "header: true").unwrap().0, pairs(&[("a", "b")]));
}

#[test]
fn columns_are_chosen_by_number_or_by_name() {
    let text = format!("A title\nart,Wort,mot\n{}", table("noun,T,S\n"));
    for options in ["columns: [mot, WORT]", "columns: [3, 2], header: true", "columns: [3, Wort]"] {
        assert_eq!(read_with(&text, options).unwrap().0, pairs(&CLEAN), "{options}");
    }
    let headed = format!("german\tenglish\n{}", table("T\tS\n"));
    assert_eq!(read_with(headed, "columns: [2, 1]").unwrap().0, pairs(&CLEAN));
    assert_eq!(read_with(table("S=T\n"), "delimiter: '='").unwrap().0, pairs(&CLEAN));

    let refused = |options| read_with(&text, options).unwrap_err();
    assert_says(&refused("columns: [mot, word]"), &["input:2:", "\"word\"", "\"Wort\""]);
    assert_says(&refused("columns: [0, 1]"), &["`dictionary.columns`", "from 1 to 3"]);
    assert_says(&refused("columns: [1, 1]"), &["two different columns"]);
    assert_says(&refused("delimiter: →"), &["`dictionary.delimiter`"]);
}

#[test]
fn the_encodings_that_spreadsheets_save_are_detected() {
    let unicode_text = format!("\u{FEFF}{}", table("S\tT\r\n"));
    let utf16: Vec<u8> = unicode_text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_with(utf16, ""), Ok((pairs(&CLEAN), String::new())));

    let western = encoding_rs::WINDOWS_1252.encode(&table("S;T\r\n")).0.into_owned();
    let (found, warning) = read_with(&western, "").unwrap();
    assert_eq!(found, pairs(&CLEAN));
    assert_says(&warning, &["read as windows-1252: 3", "Gebäude"]);

    let cyrillic = encoding_rs::WINDOWS_1251.encode("house;дом\n").0;
    let told = read_with(&cyrillic, "encoding: cp1251");
    assert_eq!(told, Ok((pairs(&[("house", "дом")]), String::new())));
    assert_says(
        &read_with(&cyrillic, "encoding: klingon").unwrap_err(),
        &["`dictionary.encoding`"],
    );
}

#[test]
fn a_workbook_gives_its_first_table_or_the_named_sheet() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/formats/glossary.xlsx");
    let book = std::fs::read(path).unwrap();
    let expected =
        [("house", "Haus"), ("street", "Straße"), ("ice cream", "Eis"), ("2020", "2020")];
    assert_eq!(read_with(&book, "").unwrap().0, pairs(&expected));
    assert_eq!(read_with(&book, "sheet: labels").unwrap().0, pairs(&[("good", "0.75")]));
    assert_says(&read_with(&book, "sheet: x").unwrap_err(), &["`dictionary.sheet`", "\"Pairs\""]);
    assert_says(&read_with(&book[..book.len() / 2], "").unwrap_err(), &["truncated"]);
}

#[test]
fn a_phrase_is_one_entry_where_its_end_is_clear() {
    for text in ["ice cream\tEis\n", "ice cream,Eis\n", "\"ice cream\" Eis\n"] {
        assert_eq!(read(text), pairs(&[("ice cream", "Eis")]));
    }
    assert_eq!(read("\"well, then\",\"nun \"\"ja\"\"\"\n"), pairs(&[("well, then", "nun \"ja\"")]));
}

#[test]
fn what_is_skipped_is_counted_in_one_warning() {
    let text = format!("{}ice cream Eis\nalone\nhouse Haus\n", table("S T\n"));
    let (found, warning) = read_with(text, "").unwrap();
    assert_eq!(found, pairs(&CLEAN));
    let parts = ["skipped: 1 (line 6 \"ice cream Eis\")", "line 7 \"alone\"", "counted once: 1"];
    assert_says(&warning, &parts);
    assert_eq!(read(format!("{}ice cream\n", table("S\tT\n"))), pairs(&CLEAN));
}

#[test]
fn punctuation_can_be_a_word() {
    let marks = [(",", ","), (";", ";"), ("\"", "\""), ("{", "}")];
    for gap in [' ', '\t'] {
        let text: String = marks.iter().map(|(a, b)| format!("{a}{gap}{b}\n")).collect();
        assert_eq!(read(text), pairs(&marks));
    }
}

#[test]
fn scores_survive_in_the_second_column() {
    let expected = pairs(&[("good", "0,75"), ("bad", "-1,5"), ("so", "0")]);
    assert_eq!(read("good 0,75\nbad -1,5\nso 0\n"), expected);
    assert_eq!(read("word;valence\ngood;0,75\nbad;-1,5\nso;0\n"), expected);
    assert_eq!(read("good\t1\nbad\t0\n"), pairs(&[("good", "1"), ("bad", "0")]));
}

#[test]
fn termbases_give_each_pair_of_synonyms() {
    let section = |language: &str, terms: &[&str]| {
        let terms = terms.iter().map(|term| format!("<termSec><term>{term}</term></termSec>"));
        format!("<langSec xml:lang='{language}'>{}</langSec>", terms.collect::<String>())
    };
    let entries = [
        section("en", &["house"]) + &section("de", &["Haus", "Geb&#228;ude"]),
        section("de", &["Straße"]) + &section("en", &["<hi>street</hi>"]),
    ];
    let body = entries.map(|entry| format!("<conceptEntry>{entry}</conceptEntry>\n")).concat();
    let text = format!("<tbx type='TBX-Basic'><text><body>{body}</body></text></tbx>");
    assert_eq!(read(&text), pairs(&CLEAN[..3]));
    assert_eq!(
        read_with(&text, "columns: [DE, en]").unwrap().0[0],
        ("Haus".into(), "house".into())
    );
    let cut = &text[..text.find('\n').unwrap()];
    assert_says(&read_with(cut, "").unwrap_err(), &["truncated"]);
}

#[test]
fn files_that_are_no_dictionary_say_why() {
    let vectors = format!("2 30\na{0}\nb{0}\n", " 0.5".repeat(30));
    let cases: [(&[u8], &[&str]); 9] = [
        (b"", &["empty"]),
        (b"house\ncat\n", &["no word pairs", "tab"]),
        (b"<!doctype html><p>Not found", &["HTML"]),
        (b"\x01\0\0\x02\0\0\0\x07", &["binary data"]),
        (vectors.as_bytes(), &["vector file"]),
        (b"a,b\n\n\"c,d\ne,f\ng,h\n", &["input:3:", "quotation mark"]),
        (b"{\"source\":\"a\",\"target\":\"b\"}\n{\"sour", &["input:2:", "JSON"]),
        (b"{\"house\": \"Haus\", \"cat\": \"Katze\"}", &["one JSON object on each line"]),
        (b"[\n  {\"source\": \"a\", \"target\": \"b\"}\n]", &["one JSON object on each line"]),
    ];
    for (bytes, parts) in cases {
        assert_says(&read_with(bytes, "").unwrap_err(), parts);
    }
    let long = format!("a\tb\nc\t{}\n", "d".repeat(20_000));
    assert_says(&read_with(long, "").unwrap_err(), &["input:2:", "limit"]);
}
