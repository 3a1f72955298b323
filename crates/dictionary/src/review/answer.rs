//! The ways in which people write yes and no.

use lexmap_core::origin::quoted;
use lexmap_core::vocabulary::fold;

use crate::lookup::resolve::parts_of;

const YES: &str = "yes y true t 1 ok okay right correct good accept accepted + ✓ ✔ ✅ ☑ 👍 ja j wahr \
    richtig oui vrai sí si sì sim verdadero verdadeiro vero waar sant kyllä joo tosi oikein tak ano \
    igen evet da да так истина верно ναι نعم כן 是 对 はい 예 네";
const NO: &str = "no n false f 0 wrong incorrect bad reject rejected ✗ ✘ ❌ 👎 nein falsch non faux \
    não nao falso nee onwaar nej nei falskt ei epätosi väärin nie ne nem hayır нет ні ложь неверно \
    όχι لا לא 否 不 错 いいえ 아니요";
/// The reviewer has looked and cannot say.
const UNDECIDED: &str = "? ?? - – skip skipped unsure maybe unknown n/a na nan";

/// What stands for nothing under `correction`. Words such as `maybe` can be translations.
const PLACEHOLDERS: [&str; 8] = ["?", "??", "???", "-", "–", "—", "n/a", "#n/a"];

/// The translations in a cell of the `correction` column.
pub(crate) fn corrections_in(cell: &str) -> Vec<&str> {
    let mut parts = parts_of(cell);
    parts.retain(|part| !PLACEHOLDERS.iter().any(|mark| part.eq_ignore_ascii_case(mark)));
    parts
}

/// What a cell of the `verdict` column says.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Answer {
    Yes,
    No,
    /// The word is no headword.
    Drop,
    #[default]
    Unreviewed,
}

impl Answer {
    /// What a row says of its `target`, or why that is unclear. A correction that names the target
    /// accepts it, whatever its capitals.
    pub(crate) fn in_row(
        verdict: &str,
        [target, correction]: [&str; 2],
        line: u64,
    ) -> Result<Self, String> {
        let answer = Self::of(verdict).ok_or_else(|| {
            format!(
                "the verdict {} in row {line} is neither yes nor no; write yes, no, drop or nothing, and \
                 put translations under `correction`",
                quoted(verdict)
            )
        })?;
        let corrections = corrections_in(correction);
        if answer != Self::Drop && corrections.iter().any(|word| fold(word) == fold(target)) {
            return Ok(Self::Yes);
        }
        let is_added = target.is_empty() && verdict.trim().is_empty();
        if answer == Self::Unreviewed && !corrections.is_empty() && !is_added {
            return Err(format!(
                "row {line} has {} under `correction`, but neither yes nor no under `verdict`; write \
                 no if it replaces the translation, or yes if both are right, or else clear it",
                quoted(correction)
            ));
        }
        Ok(answer)
    }

    /// There is none for any other text. `x` is such a text, since it can be a tick or a cross.
    pub(crate) fn of(cell: &str) -> Option<Self> {
        let text = cell.trim().to_lowercase();
        // pandas saves a column of ones and zeros that has gaps as decimals.
        let text = text.strip_suffix(".0").unwrap_or(&text);
        let text = text.trim_start_matches('\'').trim_end_matches(['.', '!', '\u{FE0F}']);
        let lists = [
            (YES, Self::Yes),
            (NO, Self::No),
            ("drop dropped delete remove", Self::Drop),
            (UNDECIDED, Self::Unreviewed),
        ];
        let listed = lists.into_iter().find(|(list, _)| list.split_whitespace().any(|w| w == text));
        listed.map(|(_, answer)| answer).or(cell.trim().is_empty().then_some(Self::Unreviewed))
    }
}
