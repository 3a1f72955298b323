//! Finding the translations among a dictionary's glosses, most of which are definitions.

use lexmap_core::vocabulary::without_brackets;

/// A longer piece of a gloss describes a word rather than translating it.
const MAX_WORDS: usize = 3;

/// The translations in a gloss such as `to run, to hurry (on foot); to flow`.
pub(crate) fn translations(gloss: &str, part_of_speech: &str) -> Vec<String> {
    if ["character", "symbol", "punct", "romanization"].contains(&part_of_speech) {
        return Vec::new();
    }
    let gloss = without_brackets(gloss);
    let lists = gloss.split(';').filter_map(|list| synonyms(list, part_of_speech));
    lists.flatten().collect()
}

/// The pieces between commas, unless one of them shows that they form a sentence.
fn synonyms(list: &str, part_of_speech: &str) -> Option<Vec<String>> {
    let particles: &[&str] = match part_of_speech {
        "verb" => &["to", "To"],
        "noun" | "name" => &["a", "an", "the", "A", "An", "The"],
        _ => &[],
    };
    let (mut found, mut opens_with_article) = (Vec::new(), false);
    for piece in list.trim().trim_end_matches(['.', '!']).split(',') {
        let all: Vec<&str> = piece.split_whitespace().collect();
        let (marked, words) = match &all[..] {
            [] | ["etc"] => continue,
            [first, rest @ ..] if particles.contains(first) && !rest.is_empty() => (true, rest),
            all => (false, all),
        };
        if found.is_empty() {
            opens_with_article = marked && part_of_speech != "verb";
        }
        // These are `a large, round stone`, the name that is `a surname`, and `synonym of talo`.
        let describes = (opens_with_article && !marked)
            || (marked && part_of_speech == "name" && !all[0].eq_ignore_ascii_case("the"))
            || matches!(words, [_, "of", _]);
        if describes || words.len() > MAX_WORDS || piece.contains([':', '"', '“', '=']) {
            return None;
        }
        found.push(words.join(" "));
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::translations;

    #[test]
    fn short_glosses_translate_and_definitions_do_not() {
        let cases: [(&str, &str, &[&str]); 10] = [
            ("to run, to hurry (on foot, mostly); to flow", "verb", &["run", "hurry", "flow"]),
            ("A house.", "noun", &["house"]),
            ("a hut, a log cabin, etc.", "noun", &["hut", "log cabin"]),
            ("to, towards", "prep", &["to", "towards"]),
            ("boulder; a large, round stone", "noun", &["boulder"]),
            ("small, furry animal that is kept as a pet", "noun", &[]),
            ("Synonym of talo", "noun", &[]),
            ("a surname", "name", &[]),
            ("Finland (a country in Europe)", "name", &["Finland"]),
            ("first letter", "character", &[]),
        ];
        for (gloss, part_of_speech, expected) in cases {
            assert_eq!(translations(gloss, part_of_speech), expected, "{gloss}");
        }
    }
}
