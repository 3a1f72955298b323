//! Files as aligners, flash-card programs and field linguists' tools write them.

use std::io::{Cursor, Write};

use lexmap_core::progress::Silent;

use lexmap_core::vocabulary::{Match, Vocabulary};

use super::*;

fn scored(text: &str) -> Vec<String> {
    let mut rows = Vec::new();
    let take = &mut |words: [&str; 2], score| rows.push(format!("{} {score}", words.join("=")));
    with_file(text, |path| read_scored(path, take, &Silent)).unwrap();
    rows
}

#[test]
fn moses_and_eflomal_tables_are_read_with_their_scores() {
    let moses = "\" a ||| l&apos; un ||| 0.1 0.2 0.3 0.4 ||| 0-0 ||| 8 6 4 ||| |||\nb ||| c ||| 0.5 0.6 0.7 0.8\n";
    assert_eq!(scored(moses), ["\" a=l' un 0.3", "b=c 0.7"]);
    assert_eq!(scored("HMMF\t1\t90\nLEX\tcat\tKatze\t12\nFERF\tcat\t1\t3\n"), ["cat=Katze 12"]);
}

#[test]
fn anki_notes_lose_their_markup_and_their_other_columns() {
    let notes = "#separator:Tab\n#html:true\n#guid column:1\n#tags column:4\n\
                 q1\t<b>door</b>\tTür&nbsp;[sound:t.mp3]\tnouns\n\"#2\"\tcat\tKatze<br>\t\n";
    assert_eq!(read(notes), pairs(&CLEAN[3..]));
}

#[test]
fn toolbox_pairs_headwords_with_their_glosses() {
    let lexicon = "\\_sh v3.0  400  MDF 4.0\n\n\\lx hous-\n\\lc house\n\\ps n\n\\ge Haus ;\nGebäude\n\\gn casa\n\
                   \\se street\n\\ge Straße\n\\xe Not this.\n\n\\lx door\n\\de Tür\n\\lx cat\n\\ge Katze\n";
    assert_eq!(read(lexicon), pairs(&CLEAN));
    assert_eq!(read_with(lexicon, "columns: [1, 3]").unwrap().0, pairs(&[("house", "casa")]));
}

#[test]
fn tei_translations_are_found_where_freedict_puts_them() {
    let tei = |entry: &str| {
        format!("<TEI><text xml:lang='de'><body>{}</body></text></TEI>", table(entry))
    };
    let form = "<entry><form><orth>S</orth></form><sense>";
    assert_eq!(
        read(tei(&format!("{form}<cit><quote type='trans'>T</quote></cit></sense></entry>"))),
        pairs(&CLEAN)
    );
    assert_eq!(read(tei(&format!("{form}<def>T</def></sense></entry>"))), pairs(&CLEAN));
    let labelled = tei("<entry><form xml:lang='en'><orth>S</orth></form><tr>T</tr></entry>");
    assert_eq!(read(labelled.replacen(" xml:lang='en'", "", 1)), pairs(&CLEAN));
    let parts = "<TEI xmlns:xi='http://www.w3.org/2001/XInclude'><body><xi:include href='a.xml'/></body></TEI>";
    assert_says(&read_with(parts, "").unwrap_err(), &["XInclude", "xmllint"]);
}

#[test]
fn the_commonest_writing_system_is_read() {
    let entries = table(
        "<entry><lexical-unit><form lang='en'><text>S</text></form></lexical-unit><sense><gloss lang='de'><text>T</text></gloss></sense></entry>",
    );
    let entries =
        entries.replacen("<form", "<form lang='en-fonipa'><text>haʊs</text></form><form", 1);
    assert_eq!(read(format!("<lift version='0.13'>{entries}</lift>")), pairs(&CLEAN));
}

#[test]
fn glosses_are_in_the_language_of_their_edition() {
    let entry = r#"{"word":"Haus","lang":"Немецкий","lang_code":"de","senses":[{"glosses":["дом, здание"]}]}"#;
    assert_eq!(
        read_with(entry, "columns: [de, ru]").unwrap().0,
        pairs(&[("Haus", "дом"), ("Haus", "здание")])
    );
    assert_says(&read_with(entry, "columns: [de, en]").unwrap_err(), &["[de, ru]"]);
}

#[test]
fn a_json_list_gives_a_pair_for_each_item() {
    let lines = "{\"src\": \"house\", \"trgs\": [\"Haus\", \"Gebäude\"]}\n{\"src\": \"street\", \"trgs\": [\"Straße\"]}\n";
    assert_eq!(read(lines), pairs(&CLEAN[..3]));
}

#[test]
fn a_header_with_names_of_its_own_is_never_a_pair() {
    for (header, row) in [
        ("Headword,Part of speech,Gloss", "S,n,T\n"),
        ("Kiingereza,POS,Kijerumani", "S,n,T\n"),
        ("ID,Language_ID,Parameter_ID,Form", "xN,de,T,S\n"),
    ] {
        assert_eq!(read(format!("{header}\n{}", table(row))), pairs(&CLEAN), "{header}");
    }
    let unclear = format!("Neno,POS,Maana,Mfano\n{}", table("S,n,T,x\n"));
    assert_says(&read_with(unclear, "").unwrap_err(), &["dictionary.columns", "Maana"]);
}

#[test]
fn a_lemma_table_is_read_the_right_way_round_or_refused() {
    let vocabulary = Vocabulary::from_words(["houses", "house"]);
    let first = |text: &str| {
        with_file(text, |path| {
            Ok(LemmaTable::read(path, "en", &Silent)?.of_rows(&vocabulary, Match::Exact).remove(0))
        })
    };
    for text in [
        "houses\thouse\tNOUN\ncats\tcat\tNOUN\n",
        "house\thouses\tN;PL\n",
        "house\thouses\nhouse\thouse\nhouse\thoused\n",
    ] {
        assert_eq!(first(text), Ok((0, "house".into())), "{text}");
    }
    for text in ["house\thouses\ncat\tcats\n", "houses\thouse\tN;PL\ncats\tcat\tN;PL\n"] {
        assert_says(&first(text).unwrap_err(), &["header"]);
    }
}

fn zipped(name: &str, content: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file(name, stored).unwrap();
    archive.write_all(content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_that_is_damaged_or_would_fill_the_memory_is_refused() {
    let mut flipped = zipped("xl/sharedStrings.xml", "<t>house</t>");
    let place = flipped.windows(5).position(|bytes| bytes == b"house").unwrap();
    flipped[place] ^= 1;
    let cell = "<table:table-cell office:value-type='string'";
    let far = format!(
        "<table:table-row table:number-rows-repeated='1000000'/><table:table-row><table:table-cell table:number-columns-repeated='80'/>{cell}/></table:table-row>"
    );
    for (bytes, fault) in [
        (flipped, "damaged"),
        (zipped("content.xml", &far), "row 1000001 and column 81"),
        (zipped("content.xml", &format!("{cell}><text:s text:c='2000000000'/>")), "too long"),
        (zipped("xl/worksheets/sheet1.xml", &format!("<t>{}</t>", "a".repeat(2 << 20))), "limit"),
    ] {
        assert_says(&read_with(bytes, "").unwrap_err(), &[fault]);
    }
}
