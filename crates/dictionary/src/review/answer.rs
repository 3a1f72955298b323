//! The ways in which people write yes and no.

const YES: &str = "yes y true t 1 ok okay right correct good accept accepted + ✓ ✔ ✅ ☑ 👍 ja j wahr \
    richtig oui vrai sí si sì sim verdadero verdadeiro vero waar sant kyllä joo tosi oikein tak ano \
    igen evet da да так истина верно ναι نعم כן 是 对 はい 예 네";
const NO: &str = "no n false f 0 wrong incorrect bad reject rejected ✗ ✘ ❌ 👎 nein falsch non faux \
    não nao falso nee onwaar nej nei falskt ei epätosi väärin nie ne nem hayır нет ні ложь неверно \
    όχι لا לא 否 不 错 いいえ 아니요";
/// The reviewer has looked and cannot say.
const UNDECIDED: &str = "? ?? - – skip skipped unsure maybe unknown n/a na nan";

/// What a cell of the `verdict` column says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Yes,
    No,
    Unreviewed,
}

impl Answer {
    /// There is none for any other text. `x` is such a text, since it can be a tick or a cross.
    pub fn of(cell: &str) -> Option<Self> {
        let text = cell.trim().to_lowercase();
        // pandas saves a column of ones and zeros that has gaps as decimals.
        let text = text.strip_suffix(".0").unwrap_or(&text);
        let text = text.trim_start_matches('\'').trim_end_matches(['.', '!', '\u{FE0F}']);
        let lists = [(YES, Self::Yes), (NO, Self::No), (UNDECIDED, Self::Unreviewed)];
        let listed = lists.into_iter().find(|(list, _)| list.split_whitespace().any(|w| w == text));
        listed.map(|(_, answer)| answer).or(cell.trim().is_empty().then_some(Self::Unreviewed))
    }
}
