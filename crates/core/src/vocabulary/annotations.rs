//! Finding the word in what a teacher writes: `to eat`, `el perro`, `amigo/a`, `light (a fire)`.

/// Articles and signs of the infinitive that hardly ever begin an idiom of two words. A dictionary
/// shows its others by how often it uses them.
const MARKERS: &str = "to the an el la los las un una unos unas le les une der die das ein eine sich \
    il lo gli uno um uma het een ett att å ο η το να";
const GENDERS: [(char, &str); 3] = [
    ('m', "der el los un unos le il lo gli uno um ο"),
    ('f', "die eine la las una unas une uma η"),
    ('n', "das het ett το"),
];
/// What follows a word to give its gender, number or class.
const TAGS: &str = "m f n c v mf nm nf nt pl sg mpl fpl npl masc fem adj adv vt vi";
const BRACKETS: [&str; 2] = ["([{<（【", ")]}>）】"];

fn is_in(list: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    list.split_whitespace().any(|listed| listed == word)
}

/// Whether this part of a list only describes the word before it, as in `Haus, das` or `rojo, -a`.
pub fn is_annotation(part: &str) -> bool {
    let is_ending = part.starts_with(['-', '¨', '~']) && part.chars().count() <= 5;
    is_ending || is_in(TAGS, part.trim_end_matches('.')) || (part != "to" && is_in(MARKERS, part))
}

/// The text outside any brackets.
pub fn without_brackets(text: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |character: &char| {
        let before = depth;
        depth += usize::from(BRACKETS[0].contains(*character));
        depth = depth.saturating_sub(usize::from(BRACKETS[1].contains(*character)));
        before == 0 && depth == 0
    };
    text.chars().filter(is_outside).collect()
}

/// The gender that a word's article shows, if it has one that shows any.
pub fn gender_of_article(typed: &str) -> Option<char> {
    let (first, _) = typed.split_once(' ')?;
    GENDERS.into_iter().find(|(_, articles)| is_in(articles, first)).map(|own| own.0)
}

/// The word without its article, its tags and its notes.
pub fn bare(typed: &str) -> String {
    readings(typed, &[]).pop().unwrap_or_else(|| typed.to_owned())
}

/// What is left as one annotation after another is taken off. `markers` are further words, in
/// lower case, that may stand before a headword.
pub(super) fn readings(typed: &str, markers: &[String]) -> Vec<String> {
    let text = without_brackets(typed);
    let mut parts = text.split(',').map(str::trim);
    let first = parts.next().unwrap_or_default();
    if !parts.all(|part| part.is_empty() || is_annotation(part)) {
        return Vec::new();
    }
    let bare = first.trim_matches(['¿', '¡', '?', '!', '.', '…', '*', ':']);
    let mut words: Vec<&str> = bare.split_whitespace().collect();
    let mut found = vec![first.to_owned(), words.join(" ")];
    // Without its full stop, a single letter is part of the word, as in `vitamin c`.
    let is_tag = |word: &str| is_in(TAGS, word) && (word != "c" || first.ends_with('.'));
    if words.len() > 1 && words.pop_if(|last| last.split('/').all(is_tag)).is_some() {
        found.push(words.join(" "));
    }
    let is_marker = |word: &str| is_in(MARKERS, word) || markers.contains(&word.to_lowercase());
    if words.len() > 1 && words[0].split('/').all(is_marker) {
        words.remove(0);
        found.push(words.join(" "));
    }
    if let [word] = words[..] {
        let elided = ["l'", "l’", "L'", "L’"].iter().find_map(|article| word.strip_prefix(article));
        let word = elided.unwrap_or(word);
        // The short first part of `km/h` or `and/or` is no word with another ending.
        let stem =
            word.split('/').next().filter(|stem| stem.chars().count() > 3 || word.ends_with("/a"));
        found.extend([word].into_iter().chain(stem).map(str::to_owned));
    }
    found.dedup();
    found.retain(|reading| reading != typed && reading.contains(char::is_alphabetic));
    found
}

#[cfg(test)]
mod tests {
    use crate::vocabulary::{Match, Vocabulary};

    #[test]
    fn an_annotated_word_is_found_and_a_phrase_is_never_taken_for_one_of_its_words() {
        let words = "eat perro amigo light Haus eau qué cream veces km lot vitamin go la_paz paz";
        let vocabulary = Vocabulary::from_words(words.split(' '));
        let found = |typed| vocabulary.find_headword(typed, Match::Lenient, &[]);
        let cases = [
            ("to eat", "eat"),
            ("(to) eat", "eat"),
            ("El perro", "perro"),
            ("perro m.", "perro"),
            ("el/la amigo/a", "amigo"),
            ("amigo, -a", "amigo"),
            ("amigo(a)", "amigo"),
            ("to light (a fire)", "light"),
            ("Haus, das, -¨er", "Haus"),
            ("l’eau {f}", "eau"),
            ("¿qué?", "qué"),
            ("La Paz", "la_paz"),
        ];
        for (typed, word) in cases {
            assert_eq!(found(typed), vocabulary.row(word), "{typed}");
            assert_eq!(vocabulary.find_headword(typed, Match::Exact, &[]), None);
        }
        for phrase in
            ["ice cream", "a veces", "km/h", "a lot", "vitamin c", "go, went", "to go out"]
        {
            assert_eq!(found(phrase), None, "{phrase}");
        }
    }
}
