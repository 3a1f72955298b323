//! Decimal numbers. Nearly all the time of reading text is spent here.

/// Bytes past the end of a row that [`plain_row`] may look at, though never use.
pub(super) const PADDING: usize = 80;

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Any number, with a decimal point or comma. NaN and the infinities are numbers here.
pub(in crate::embeddings) fn parse(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok().or_else(|| {
        let comma = field.iter().position(|&byte| byte == b',')?;
        let mut pointed = field.to_vec();
        pointed[comma] = b'.';
        fast_float2::parse(pointed).ok()
    })
}

/// Fills `vector` from `text[..length]`, which must be exactly that many finite numbers between
/// `separator`s. Gives `None` for any other row, which the careful parser then takes.
///
/// Separators are found 64 bytes at a time, so that no number waits for the one before it.
pub(super) fn plain_row(
    text: &[u8],
    length: usize,
    separator: u8,
    vector: &mut [f32],
) -> Option<()> {
    let mut slots = vector.iter_mut();
    let mut start = 0;
    for block in (0..=length).step_by(64) {
        let mut ends = positions(text.get(block..)?.first_chunk()?, separator);
        if length - block < 64 {
            let last = 1 << (length - block);
            ends = ends & (last - 1) | last;
        }
        while ends != 0 {
            let end = block + ends.trailing_zeros() as usize;
            ends &= ends - 1;
            match short_decimal(text.get(start..)?.first_chunk()?, end - start) {
                Some(value) => *slots.next()? = value,
                None if end == start => {}
                None => *slots.next()? = other_number(&text[start..end])?,
            }
            start = end + 1;
        }
    }
    slots.next().is_none().then_some(())
}

#[inline(never)]
fn other_number(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok().filter(|value: &f32| value.is_finite())
}

/// A bit for each byte that equals `wanted`.
#[inline]
fn positions(block: &[u8; 64], wanted: u8) -> u64 {
    let equal = block.map(|byte| u8::from(byte == wanted));
    equal.as_chunks().0.iter().enumerate().fold(0, |bits, (index, &eight)| {
        // The product gathers the low bits of eight bytes in its top byte.
        bits | (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index)
    })
}

/// The first `length` bytes, if they are an optional `-`, a digit, a point and one to eight digits.
///
/// The result is the correctly rounded one. Such a number is never halfway between two `f32`s, and
/// is at least 2^-44 of itself away from halfway, while the `f64` product is off by 2^-52 at most.
#[inline]
pub(super) fn short_decimal(bytes: &[u8; 11], length: usize) -> Option<f32> {
    let sign = usize::from(bytes[0] == b'-');
    let whole = bytes[sign].wrapping_sub(b'0');
    let spare = (10 + sign).wrapping_sub(length);
    if whole > 9 || bytes[sign + 1] != b'.' || spare > 7 {
        return None;
    }
    let digits = u64::from_le_bytes(*bytes[sign + 2..].first_chunk()?) ^ (ONES * 0x30);
    let digits = digits & (u64::MAX >> (8 * spare));
    if (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80) != 0 {
        return None;
    }
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let fraction = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32;
    let size = (f64::from(i32::from(whole) * 100_000_000 + fraction) * 1e-8) as f32;
    Some(f32::from_bits(size.to_bits() | (sign as u32) << 31))
}
