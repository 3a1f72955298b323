//! Writing text vectors.

use std::io::Write;

/// Appends a number in the fewest digits that read back exactly, or with so many decimals.
pub(crate) fn number(out: &mut Vec<u8>, value: f32, decimals: Option<u8>) {
    let Some(decimals) = decimals.map(usize::from) else {
        return out.extend_from_slice(ryu::Buffer::new().format(value).as_bytes());
    };
    if decimals > 9 || value.abs() >= 1e9 {
        // Writing to a vector cannot fail.
        return write!(out, "{value:.decimals$}").unwrap_or(());
    }
    // This product is exact, so the digits are those of `format!`, several times sooner.
    let scaled = f64::from(value.abs()) * f64::from(10_u32.pow(decimals as u32));
    let mut rest = scaled.round_ties_even() as u64;
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let mut digits = [b'0'; 20];
    let mut start = digits.len();
    while rest > 0 {
        start -= 1;
        digits[start] += (rest % 10) as u8;
        rest /= 10;
    }
    let point = digits.len() - decimals;
    out.extend_from_slice(&digits[start.min(point - 1)..point]);
    if decimals > 0 {
        out.push(b'.');
        out.extend_from_slice(&digits[point..]);
    }
}

/// Whether the word would be read back as it is from a line of text.
pub(crate) fn survives(word: &str) -> bool {
    let is_number = |part: &[u8]| crate::tokens::number::parse(part).is_some();
    let mut parts = word.split([' ', '\t']);
    // Numbers after a space could be taken for the start of the vector.
    !word.contains(['\n', '\r'])
        && parts.next().is_some_and(|first| !first.is_empty())
        && parts.all(|part| !part.is_empty() && !is_number(part.as_bytes()))
}
