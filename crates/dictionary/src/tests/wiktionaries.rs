use serde_json::{Value, json};

use super::*;

fn lines(entries: &[Value]) -> String {
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

fn english() -> String {
    lines(&[
        json!({"title": "House", "redirect": "house"}),
        json!({
            // The first entry's language is further in than a first look at a file goes.
            "etymology_text": "old ".repeat(30_000),
            "senses": [{"glosses": ["A building."], "translations": [{"code": "fi", "word": "koti"}]}],
            "translations": [
                {"code": "fi", "lang_code": "fi", "word": "talo"},
                {"lang_code": "de", "word": "Haus"},
                {"lang_code": "fi", "note": "no word"},
                {"code": null, "word": "nameless"},
            ],
            "word": "house",
            "lang_code": "en",
        }),
    ])
}

fn finnish() -> String {
    let entry =
        |word, senses| json!({"word": word, "lang_code": "fi", "pos": "noun", "senses": senses});
    lines(&[
        entry("talo", json!([{"glosses": ["house, building (for living in)"]}])),
        entry("talot", json!([{"glosses": ["houses"], "form_of": [{"word": "talo"}]}])),
        entry("tallo", json!([{"glosses": ["house"], "tags": ["alt-of"]}])),
        entry("sauna", json!([{"glosses": ["room", "a hot room in which people bathe"]}])),
    ])
}

#[test]
fn columns_pick_two_languages_in_either_direction() {
    let text = english() + &finnish();
    let expected = pairs(&[("house", "talo"), ("house", "koti"), ("building", "talo")]);
    assert_eq!(read_with(&text, "columns: [en, fi]"), Ok((expected, String::new())));
    assert_eq!(read_with(&text, "columns: [deu, EN]").unwrap().0, pairs(&[("Haus", "house")]));
    assert_says(&read_with(&text, "columns: [en, sv]").unwrap_err(), &["\"sv\"", "[en, de]"]);
    assert_says(&read_with(&text, "columns: [1, fi]").unwrap_err(), &["language codes"]);
}

#[test]
fn only_a_file_of_two_languages_needs_no_columns() {
    assert_eq!(read(finnish()), pairs(&[("talo", "house"), ("talo", "building")]));
    let reversed = read_with(finnish(), "columns: [2, 1]").unwrap().0;
    assert_eq!(reversed, pairs(&[("house", "talo"), ("building", "talo")]));
    let message = read_with(english(), "").unwrap_err();
    assert_says(&message, &["`dictionary.columns`", "are [en, fi], [en, de]"]);
}

#[test]
fn the_glosses_of_another_edition_are_not_english() {
    let text = lines(&[json!({
        "word": "talo", "lang_code": "fi", "pos_title": "Nom", "senses": [{"glosses": ["Maison."]}],
    })]);
    assert_says(&read_with(text, "").unwrap_err(), &["no word pairs", "English gloss"]);
}

#[test]
fn a_bad_line_is_named() {
    let long = "a".repeat(17 << 20);
    for (line, fault) in [("{\"word\": \"ta", "truncated"), ("talo", "JSON"), (&long, "limit")] {
        assert_says(&read_with(finnish() + line, "").unwrap_err(), &["input:5:", fault]);
    }
}

#[test]
fn other_json_lines_with_these_keys_are_a_table() {
    let text = "{\"word\":\"a\",\"translation\":\"b\",\"lang_code\":\"en\"}\n\
                {\"word\":\"c\",\"translation\":\"d\",\"lang_code\":\"en\"}\n";
    assert_eq!(read(text), pairs(&[("a", "b"), ("c", "d")]));
}
