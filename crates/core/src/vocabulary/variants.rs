//! Letters that keyboards and older encodings write in two ways.

use unicode_normalization::UnicodeNormalization;

/// Before Unicode 5.1, a Malayalam chillu or the Bengali khanda ta was this consonant, a virama and
/// a zero-width joiner.
const JOINED: [(&str, &str); 7] =
    [("ണ്", "ൺ"), ("ന്", "ൻ"), ("ര്", "ർ"), ("ല്", "ൽ"), ("ള്", "ൾ"), ("ക്", "ൿ"), ("ত্", "ৎ")];
/// Vietnamese puts the tone of these endings on either vowel.
#[rustfmt::skip]
const TONES: [(&str, &str); 15] = [
    ("oà", "òa"), ("oá", "óa"), ("oả", "ỏa"), ("oã", "õa"), ("oạ", "ọa"),
    ("oè", "òe"), ("oé", "óe"), ("oẻ", "ỏe"), ("oẽ", "õe"), ("oẹ", "ọe"),
    ("uỳ", "ùy"), ("uý", "úy"), ("uỷ", "ủy"), ("uỹ", "ũy"), ("uỵ", "ụy"),
];

pub(super) fn has_movable_tone(word: &str) -> bool {
    !word.is_ascii() && TONES.iter().any(|(late, _)| word.contains(late))
}

/// The word, which is in NFC, with one way chosen for each such letter.
pub(super) fn unified(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    for letter in word.chars() {
        match letter {
            // These are Arabic presentation forms, and half-width and full-width forms.
            '\u{FB50}'..='\u{FDFF}' | '\u{FE70}'..='\u{FFEF}' => {
                plain.extend([letter].into_iter().nfkc().map(usual))
            }
            _ => plain.push(usual(letter)),
        }
    }
    let mut plain: String = plain.nfc().collect();
    if plain.contains('\u{200D}') {
        for (consonant, letter) in JOINED {
            plain = plain.replace(&format!("{consonant}\u{200D}"), letter);
        }
    }
    if has_movable_tone(&plain) {
        plain = TONES.iter().fold(plain, |word, (late, early)| word.replace(late, early));
    }
    plain
}

/// Alef maksura is not among these, because it tells Arabic words apart.
fn usual(letter: char) -> char {
    match letter {
        '’' | '‘' | 'ʼ' | 'ʻ' | '´' | 'ꞌ' => '\'',
        '‐' | '‑' => '-',
        'ی' => 'ي',
        'ک' => 'ك',
        'ț' => 'ţ',
        'Ț' => 'Ţ',
        'ș' => 'ş',
        'Ș' => 'Ş',
        _ => letter,
    }
}
