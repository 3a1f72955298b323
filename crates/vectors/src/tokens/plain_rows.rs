//! The fast way through a row that holds nothing unusual.

use crate::tokens::number::finite;

/// Bytes past the end of a row that [`PlainRows::parse`] may look at, though never use.
pub(crate) const PADDING: usize = 96;

/// Parses the usual kind of row: finite numbers with one separator between each two.
#[derive(Default)]
pub(crate) struct PlainRows {
    #[cfg(target_arch = "x86_64")]
    fields: super::avx2::Fields,
}

impl PlainRows {
    /// Fills `vector` from `text[..length]`, which must be exactly that many numbers. Gives `None`
    /// for any other row, which the careful parser then takes.
    pub fn parse(
        &mut self,
        text: &[u8],
        length: usize,
        separator: u8,
        vector: &mut [f32],
    ) -> Option<()> {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = pulp::x86::V3::try_new() {
            return cpu.vectorize(
                #[inline(always)]
                || self.fields.parse(cpu, text, length, separator, vector),
            );
        }
        one_by_one(&text[..length], separator, vector)
    }
}

pub(crate) fn one_by_one(mut text: &[u8], separator: u8, vector: &mut [f32]) -> Option<()> {
    let (last, others) = vector.split_last_mut()?;
    for slot in others {
        let (value, length): (f32, usize) = fast_float2::parse_partial(text).ok()?;
        *slot = Some(value).filter(|value| value.is_finite())?;
        text = text[length..].strip_prefix(&[separator])?;
    }
    finite(text).map(|value| *last = value)
}
