//! Language codes, as people type them and as files record them.

use std::cmp::Reverse;

use hashbrown::HashMap;
use isolang::Language;
use lexmap_core::origin::quoted;
use lexmap_core::sorting::Arrange;
use oxilangtag::LanguageTag;

/// A code in lower case and with hyphens, so that two spellings of it are equal.
pub(crate) fn normalized(code: &str) -> String {
    code.trim().to_lowercase().replace('_', "-")
}

/// `en` covers `en-us`, but not `eng`.
pub(crate) fn covers(wanted: &str, code: &str) -> bool {
    code.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// Each code once. Of those that are equally common, the earlier comes first.
pub(crate) fn commonest_first<'a>(codes: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut counts = HashMap::<&str, (usize, usize)>::new();
    for (place, code) in codes.enumerate() {
        counts.entry(code).or_insert((0, place)).0 += 1;
    }
    let mut codes: Vec<&str> = counts.keys().copied().collect();
    codes.arrange_by_key(|code| (Reverse(counts[code].0), counts[code].1));
    codes
}

/// Whether a file's `code` is that of the language that a user has named.
pub fn is_language(name: &str, code: &str) -> bool {
    let [name, code] =
        [name, code].map(|code| normalized(&language_tag(code).unwrap_or_else(|| code.to_owned())));
    covers(&name, &code)
}

/// The first of these codes, for a message.
pub(crate) fn listed(codes: &[&str]) -> String {
    codes.iter().take(30).map(|code| quoted(code)).collect::<Vec<_>>().join(", ")
}

/// The BCP 47 tag for a name that is a language code, with or without a script and a region.
pub fn language_tag(name: &str) -> Option<String> {
    let typed = name.replace('_', "-");
    let parsed = LanguageTag::parse_and_normalize(&typed).ok()?;
    let code = parsed.primary_language();
    // ISO 639-3 has these too, but a file that is called so is hardly ever in those languages.
    if ["src", "trg", "tgt", "old", "new", "emb", "und"].contains(&code) {
        return None;
    }
    let language = Language::from_639_1(code).or_else(|| Language::from_639_3(code))?;
    // The capital tells the script of `sr-Latn` from the corpus of `sr-wiki`.
    let script = parsed.script().filter(|script| typed.contains(&format!("-{}", &script[..1])));
    // Any other number is more likely a dimension, as in `en-300`.
    let is_region = |region: &&str| region.len() == 2 || ["001", "150", "419"].contains(region);
    let subtags: Vec<&str> =
        [script, parsed.region().filter(is_region)].into_iter().flatten().collect();
    let shortest = language.to_639_1().unwrap_or(language.to_639_3());
    (typed.split('-').count() == 1 + subtags.len())
        .then(|| [&[shortest], &subtags[..]].concat().join("-"))
}
