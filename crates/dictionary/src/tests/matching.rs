use std::path::Path;

use lexmap_core::vocabulary::{Match, Vocabulary, fold};

use super::*;

fn dictionary(listed: &[(&str, &str)]) -> Dictionary {
    Dictionary { pairs: pairs(listed), ..Dictionary::default() }
}

fn spaces() -> [Vocabulary; 2] {
    [["house", "ice_cream", "cat", "dog"], ["Haus", "Eis", "Gebäude", "Katze"]]
        .map(Vocabulary::from_words)
}

/// The warning, or the error.
fn check(listed: &[(&str, &str)], matching: Match) -> Result<String, String> {
    let (dictionary, [source, target], warnings) =
        (dictionary(listed), spaces(), Warnings::default());
    let (path, vocabularies) = (Path::new("d"), [&source, &target]);
    let lookup = Lookup { path, vocabularies, matching, may_miss: false };
    let checked = dictionary.look_up(lookup, &warnings);
    checked.map(|_| warnings.text()).map_err(|error| error.to_string())
}

#[test]
fn spellings_of_one_word_are_one_entry() {
    let listed = [
        ("House", "haus"),
        ("ice cream", "\u{FEFF}Eis"),
        ("house", "Geba\u{308}ude"),
        ("house", "Haus"),
        ("house", "Heim"),
        ("Bird", "Vogel"),
        ("bird", "Katze"),
    ];
    let [source, target] = spaces();
    let resolved = dictionary(&listed).resolve(&source, &target, Match::Lenient);
    let rows = resolved.entries.iter().map(|e| (e.word.as_str(), e.source, e.targets.clone()));
    let expected =
        [("House", Some(0), vec![0, 2]), ("ice cream", Some(1), vec![1]), ("Bird", None, vec![3])];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    let listed_pairs = resolved.entries[0].listed.iter().map(|pair| (&*pair.words[1], pair.target));
    assert!(listed_pairs.eq([("haus", Some(0)), ("Geba\u{308}ude", Some(2)), ("Heim", None)]));
    assert_eq!(
        resolved.counts,
        Counts { pairs: 6, usable: 3, missing_source: 2, missing_target: 2 }
    );

    let exact = dictionary(&listed).resolve(&source, &target, Match::Exact);
    assert_eq!((exact.entries.len(), exact.counts.usable), (5, 1));
}

#[test]
fn checking_names_the_cause_of_lost_pairs() {
    let checked = |listed| check(listed, Match::Lenient);
    assert_eq!(checked(&[("house", "Haus"), ("cat", "Kater")]), Ok(String::new()));

    let most = checked(&[("house", "Haus"), ("cat", "Kater"), ("bird", "Vogel")]).unwrap();
    assert_says(&most, &["only 1 of 3", "1 have no source", "2 no target"]);

    let swapped = checked(&[("Haus", "house"), ("Katze", "cat")]).unwrap_err();
    assert_says(&swapped, &["wrong way round", "`dictionary.columns: [2, 1]`"]);

    let tagged = checked(&[("cat_NOUN", "/c/de/katze")]).unwrap_err();
    assert_says(&tagged, &["no usable pair", "cat_NOUN", "/c/de/katze", "\"house\"", "\"Haus\""]);

    let capitals = check(&[("HOUSE", "HAUS")], Match::Exact).unwrap_err();
    assert_says(&capitals, &["`dictionary.match: lenient`"]);
}

#[test]
fn a_split_keeps_each_word_in_one_part() {
    let spellings = |number: u32| [format!("word{number:03}"), format!("WORD{number:03}")];
    let listed = (0..100).flat_map(spellings).map(|word| (word, "x".to_owned())).collect();
    let all = Dictionary { pairs: listed, ..Dictionary::default() };

    let [train, dev, test] = all.split(0.1, 0.2, 7);
    assert_eq!([&train, &dev, &test].map(|part| part.pairs.len()), [140, 20, 40]);
    for (one, other) in [(&train, &dev), (&train, &test), (&dev, &test)] {
        assert!(one.pairs.iter().all(|a| other.pairs.iter().all(|b| fold(&a.0) != fold(&b.0))));
        assert!(one.pairs.is_sorted_by_key(|pair| fold(&pair.0)));
    }
    assert_eq!(all.split(0.0, 0.2, 7)[2], test);
    assert_ne!(all.split(0.1, 0.2, 8)[2], test);
    assert_eq!(all.split(0.0, 0.0, 7)[0], all);
}

#[test]
fn words_of_another_dictionary_are_dropped_and_counted() {
    let [source, target] = spaces();
    let resolve = |listed| dictionary(listed).resolve(&source, &target, Match::Lenient);
    let mut test = resolve(&[("House", "Haus"), ("House", "Heim"), ("cat", "Katze")]);
    assert_eq!(test.drop_words_of(&resolve(&[("the house", "Gebäude")]), Match::Lenient), 1);
    assert_eq!(test, resolve(&[("cat", "Katze")]));
}

/// Each source word with its translations as listed.
fn entries(listed: &[(&str, &str)], targets: &[&str]) -> Vec<String> {
    let [source, _] = spaces();
    let target = Vocabulary::from_words(targets.iter().copied());
    let resolved = dictionary(listed).resolve(&source, &target, Match::Lenient);
    resolved
        .entries
        .iter()
        .map(|e| format!("{}={}", e.word, Vec::from_iter(e.translations().cloned()).join("+")))
        .collect()
}

#[test]
fn a_cell_that_is_no_word_may_list_several() {
    let words = ["Haus", "Heim", "in", "km", "h", "ja,_gut", "1", "5"];
    for cell in ["Haus, Heim", "Haus;Heim;", "Haus / Heim", "Haus/Heim", "Haus、Heim", "Haus\nHeim"]
    {
        assert_eq!(entries(&[("house", cell)], &words), ["house=Haus+Heim"], "{cell}");
    }
    assert_eq!(entries(&[("house", "Haus, Bau")], &words), ["house=Haus+Bau"]);
    assert_eq!(entries(&[("cat, dog", "Haus")], &words), ["cat=Haus", "dog=Haus"]);
    assert_eq!(entries(&[("cat, dog", "Haus, Heim")], &words), ["cat, dog=Haus, Heim"]);
    for cell in ["ja, gut", "Haus,", "1,5", "km/h", "Haus/in", "Bau (alt, Haus, neu)"] {
        assert_eq!(entries(&[("house", cell)], &words), [format!("house={cell}")]);
    }
}

#[test]
fn spellings_that_share_a_row_count_as_pairs_but_train_once() {
    let [source, target] = [["street"], ["straße"]].map(Vocabulary::from_words);
    let listed = dictionary(&[("street", "straße"), ("street", "strasse")]);
    let resolved = listed.resolve(&source, &target, Match::Lenient);
    assert_eq!((resolved.counts.usable, &resolved.entries[0].targets[..]), (2, &[0][..]));
}

#[test]
fn the_split_hashes_the_same_form_as_ever_and_ignores_lines_with_a_hash() {
    let words = [" İ ẞ", "STRASSE", "a\u{200B}\u{AD}", "Ё", "كِ", "ΟΣ", "E\u{301}"];
    assert_eq!(words.map(fold), ["i\u{307}_ß", "strasse", "a\u{200B}\u{AD}", "ё", "كِ", "ος", "é"]);

    let listed = |mark: &str| (0..50).map(|n| (format!("{mark}w{n}"), "x".to_owned())).collect();
    let plain = Dictionary { pairs: listed(""), ..Dictionary::default() };
    let parts = Dictionary { tagged: listed("#"), ..plain.clone() }.split(0.1, 0.2, 7);
    assert_eq!(parts.iter().map(|part| part.tagged.len()).sum::<usize>(), 50);
    assert_eq!(parts.map(|part| part.pairs), plain.split(0.1, 0.2, 7).map(|part| part.pairs));
}

#[test]
fn a_dictionary_shows_its_own_articles_and_an_idiom_keeps_its_first_word() {
    let source = Vocabulary::from_words(["dog", "cat", "house", "tree", "sometimes"]);
    let target = Vocabulary::from_words(["hond", "kat", "huis", "boom", "toe"]);
    let listed =
        [("dog", "de hond"), ("cat", "de kat"), ("house", "het huis"), ("tree", "de boom")];
    let rows = |more| {
        let listed = [&listed[..], &[more, ("sometimes", "af toe")]].concat();
        dictionary(&listed).resolve(&source, &target, Match::Lenient).rows()
    };
    assert_eq!(rows(("bird", "de vogel")), [(0, 0), (1, 1), (2, 2), (3, 3)]);
    assert_eq!(rows(("bird", "vogel")), [(2, 2)]);
    assert_eq!(entries(&[("house", "Haus, das")], &["Haus", "das"]), ["house=Haus, das"]);
}

#[test]
fn a_dictionary_without_capitals_gets_the_commoner_spelling() {
    let [source, target] = [&["house", "food", "eat"][..], &["Haus", "Essen", "essen", "haus"]]
        .map(|words| Vocabulary::from_words(words.iter().copied()));
    let rows = |listed| dictionary(listed).resolve(&source, &target, Match::Lenient).rows();
    assert_eq!(rows(&[("house", "haus"), ("food", "essen")]), [(0, 0), (1, 1)]);
    assert_eq!(rows(&[("house", "Haus"), ("eat", "essen")]), [(0, 0), (2, 2)]);
}

#[test]
fn swapped_columns_show_even_if_both_languages_have_every_word() {
    let words = |own: &str, other: &str| {
        let words =
            [own, other].map(|language| Vec::from_iter((0..20).map(|n| format!("{language}{n}"))));
        Vocabulary::from_words(words.iter().flatten().map(String::as_str))
    };
    let (english, spanish) = (words("en", "es"), words("es", "en"));
    let pairs = || english.iter().zip(spanish.iter()).take(20).map(<[&str; 2]>::from);
    assert!(!seem_swapped(pairs(), [&english, &spanish], Match::Lenient));
    assert!(seem_swapped(pairs(), [&spanish, &english], Match::Lenient));
}
