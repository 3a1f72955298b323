use std::path::Path;

use lexmap_core::progress::Silent;

use crate::tokens::Tokens;
use crate::{AlignedText, ParallelText, Sentences};

fn text<'a>(pairs: impl IntoIterator<Item = [&'a str; 2]>) -> ParallelText {
    let mut text = ParallelText::default();
    text.go_on_in(Path::new("text"));
    (1..).zip(pairs).for_each(|(line, pair)| text.push(pair, line));
    text
}

/// Sentences of words with Zipf's frequencies. The translation has them backwards, in another script.
fn made_up(count: usize) -> Vec<[String; 2]> {
    let mut state = 1_u64;
    let mut draw = |below: u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % below
    };
    let pair = |_| {
        let numbers: Vec<u32> =
            (0..3 + draw(12)).map(|_| 300_f32.powf(draw(1000) as f32 / 1000.0) as u32).collect();
        let source = numbers.iter().map(|&number| spelled(number, 'a'));
        [
            source.collect::<Vec<_>>().join(" "),
            Vec::from_iter(numbers.iter().rev().map(|&number| spelled(7 * number, 'а'))).join(" "),
        ]
    };
    (0..count).map(pair).collect()
}

fn spelled(number: u32, first: char) -> String {
    number
        .to_string()
        .bytes()
        .filter_map(|digit| char::from_u32(first as u32 + u32::from(digit - b'0')))
        .collect()
}

fn align(pairs: &[[String; 2]]) -> lexmap_core::error::Result<AlignedText> {
    text(pairs.iter().map(|[a, b]| [a.as_str(), b])).align(false, &Silent)
}

#[test]
fn words_are_linked_whatever_their_order_and_the_number_of_threads() {
    let pairs = made_up(800);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| align(&pairs).unwrap())
    };
    let aligned = on(1);
    assert!(aligned == on(5));
    let (mut right, mut all) = (0, 0);
    for own in aligned.links.chunk_by(|a, b| a.words[0] == b.words[0]) {
        let best = own.iter().max_by(|a, b| a.agreed.total_cmp(&b.agreed)).unwrap();
        let [source, target] =
            [0, 1].map(|side| &aligned.words[side][best.words[side] as usize].spelling);
        right += usize::from(
            (1..300).any(|n| spelled(n, 'a') == *source && spelled(7 * n, 'а') == *target),
        );
        all += 1;
    }
    assert!(all > 250 && 100 * right > 97 * all, "{right} of {all}");
}

#[test]
fn a_slip_of_any_size_is_refused_near_its_line() {
    for shift in [1, 3, 50] {
        let mut pairs = made_up(1000);
        let mut targets: Vec<String> = pairs.iter().map(|pair| pair[1].clone()).collect();
        targets[600..].rotate_left(shift);
        pairs.iter_mut().zip(targets).for_each(|(pair, target)| pair[1] = target);
        let message = align(&pairs).unwrap_err().to_string();
        assert!((590..612).any(|line| message.starts_with(&format!("text:{line}:"))), "{message}");
    }
}

#[test]
fn words_keep_their_marks_and_their_usual_capitals() {
    let lines = [
        "The well-known Jesus wept; ng'ombe, 12.",
        "Then JESUS saw the हिन्दी می\u{200C}روم of Jesus.",
    ];
    let tokens = Tokens::of(&text(lines.map(|line| [line, "x"])).sides[0]);
    let words: Vec<&str> =
        tokens.terms.iter().filter(|term| term.is_word).map(|term| &*term.spelling).collect();
    assert_eq!(
        words.join(" "),
        "the well-known Jesus wept ng'ombe then saw हिन्दी می\u{200C}روم of"
    );
}

#[test]
fn an_example_has_whole_words_in_both_sentences() {
    let story = text([
        ["Un gatito, él.", "A cat."],
        ["Él ve al gato.", "He sees the Cat."],
        ["El gato.", "The cattle."],
    ]);
    let aligned = AlignedText { words: Default::default(), links: Vec::new(), fits: vec![1.0; 3] };
    let found = Sentences::of(&story, &aligned).find([&["cat"], &["gato"]], 5, true);
    assert_eq!(
        Vec::from_iter(found.iter().map(|own| [0, 1].map(|side| own.marked(side)))),
        [["He sees the [[Cat]].", "Él ve al [[gato]]."]]
    );
}

#[test]
fn repeated_and_untranslated_segments_change_nothing() {
    let pairs = made_up(300);
    let copied = pairs.iter().map(|pair| [pair[0].clone(), pair[0].clone()]);
    let noted =
        made_up(340).split_off(300).into_iter().map(|[source, _]| [source, "[missing]".into()]);
    let [clean, more] = [
        pairs.clone(),
        pairs.iter().chain(&pairs).cloned().chain(copied.clone().take(99)).chain(noted).collect(),
    ]
    .map(|pairs| align(&pairs).unwrap());
    assert!(clean.words == more.words && clean.links == more.links);
    assert!(align(&Vec::from_iter(copied)).unwrap_err().to_string().contains("the same text"));
}

#[test]
fn unrelated_texts_are_refused_but_not_a_translation_of_other_lengths() {
    let mut pairs = made_up(1200);
    let padded = pairs.iter().map(|[source, target]| [source.clone(), format!("{target:-<90}")]);
    align(&Vec::from_iter(padded)).unwrap();
    let others = pairs.split_off(600);
    pairs.iter_mut().zip(others).for_each(|(pair, [_, other])| pair[1] = other);
    assert!(align(&pairs).unwrap_err().to_string().contains("do not translate each other"));
}

#[test]
fn apostrophes_that_are_letters_stay_and_verse_numbers_go() {
    let words = |pattern: &dyn Fn(usize, &str) -> String| {
        let lines =
            Vec::from_iter(made_up(300).iter().enumerate().map(|(n, pair)| pattern(n, &pair[0])));
        let tokens = Tokens::of(&text(lines.iter().map(|line| [line.as_str(), "x"])).sides[0]);
        Vec::from_iter(
            tokens.terms.into_iter().filter(|term| term.is_word).map(|term| term.spelling),
        )
    };
    let plain = words(&|_, line| line.into());
    assert_eq!(words(&|_, line| format!("‘{line}’")), plain);
    assert_eq!(words(&|number, line| format!("{number}{line}")), plain);
    let glottal = words(&|_, line| line.replace("b", "'b").replace("c", "c'"));
    let has = |word: &str| glottal.iter().any(|own| own == word);
    assert!(has("'b") && has("c'") && has("'bc'") && !has("b"));
}
