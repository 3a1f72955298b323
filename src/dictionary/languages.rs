//! Language codes, as people type them and as files record them.

use isolang::Language;

use crate::io::input::quoted;

/// A code in lower case and with hyphens, so that two spellings of it are equal.
pub(super) fn normalized(code: &str) -> String {
    code.trim().to_lowercase().replace('_', "-")
}

/// `en` covers `en-us`, but not `eng`.
pub(super) fn covers(wanted: &str, code: &str) -> bool {
    code.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// The first of these codes, for a message.
pub(super) fn listed(codes: &[&str]) -> String {
    codes.iter().take(30).map(|code| quoted(code)).collect::<Vec<_>>().join(", ")
}

/// The BCP 47 tag for a name that is a language code, with or without a script and a region.
pub(super) fn language_tag(name: &str) -> Option<String> {
    let mut parts = name.split(['-', '_']).peekable();
    let code = parts.next()?.to_ascii_lowercase();
    // ISO 639-3 has these too, but a file that is called so is hardly ever in those languages.
    if ["src", "trg", "tgt", "old", "new", "emb", "und"].contains(&code.as_str()) {
        return None;
    }
    let language = Language::from_639_1(&code).or_else(|| Language::from_639_3(&code))?;
    let mut tag = language.to_639_1().unwrap_or(language.to_639_3()).to_owned();
    let letters =
        |part: &str, count| part.len() == count && part.bytes().all(|b| b.is_ascii_alphabetic());
    // The capital tells the script of `sr-Latn` from the corpus of `sr-wiki`.
    let is_script = |part: &&str| letters(part, 4) && part.starts_with(char::is_uppercase);
    let is_region = |part: &&str| letters(part, 2) || ["001", "150", "419"].contains(part);
    let subtags = [
        parts.next_if(is_script).map(str::to_owned),
        parts.next_if(is_region).map(str::to_uppercase),
    ];
    tag.extend(subtags.into_iter().flatten().map(|subtag| format!("-{subtag}")));
    parts.next().is_none().then_some(tag)
}
