//! Decimal numbers. Most of the time of reading text is spent here.

/// Any number, with a decimal point or comma. NaN and the infinities are numbers here.
pub(crate) fn parse(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok().or_else(|| {
        let comma = field.iter().position(|&byte| byte == b',')?;
        let mut pointed = field.to_vec();
        pointed[comma] = b'.';
        fast_float2::parse(pointed).ok()
    })
}

pub(crate) fn finite(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok().filter(|value: &f32| value.is_finite())
}
