//! Eight numbers at a time, for those that are short decimals: an optional `-`, a digit, a point,
//! and one to eleven digits. Any other number goes to the general parser.
//!
//! Results are correctly rounded. A short decimal is never halfway between two `f32`s, and is at
//! least 2^-51 of itself away from halfway, while its value in `f64` is off by 2^-52 at most.

use std::arch::x86_64::{__m128i, __m256i};
use std::convert::identity as inlined;

use bytemuck::cast;
use pulp::x86::V3;

use crate::tokens::number;

/// Fields noted without a branch. About this many fit in 64 bytes.
const UNROLLED: usize = 10;

/// The fields of one row.
#[derive(Default)]
pub(super) struct Fields {
    /// Where each begins, and then where one more would.
    starts: Vec<u32>,
    /// The 16 bytes from each start.
    windows: Vec<[u8; 16]>,
}

impl Fields {
    /// As [`PlainRows::parse`]. It is fast only when inlined into `V3::vectorize`.
    #[inline(always)]
    pub fn parse(
        &mut self,
        cpu: V3,
        text: &[u8],
        length: usize,
        separator: u8,
        vector: &mut [f32],
    ) -> Option<()> {
        self.find(cpu, text, length, separator, vector.len())?;
        for (first, slots) in (0..).step_by(8).zip(vector.chunks_mut(8)) {
            let starts: &[u32; 9] = self.starts[first..].first_chunk()?;
            let (values, short) = short_decimals(cpu, self.windows[first..].first_chunk()?, starts);
            match slots.first_chunk_mut() {
                Some(eight) => *eight = values,
                None => slots.copy_from_slice(&values[..slots.len()]),
            }
            let mut others = !short & ((1 << slots.len()) - 1);
            while others != 0 {
                let lane = others.trailing_zeros() as usize;
                others &= others - 1;
                let field = &text[starts[lane] as usize..starts[lane + 1] as usize - 1];
                slots[lane] = number::finite(field)?;
            }
        }
        Some(())
    }

    /// Notes the fields of `text[..length]`, if there are `wanted` of them.
    #[inline(always)]
    fn find(
        &mut self,
        V3 { avx, avx2, .. }: V3,
        text: &[u8],
        length: usize,
        separator: u8,
        wanted: usize,
    ) -> Option<()> {
        let room = wanted + 64 + UNROLLED;
        self.starts.resize(room, 0);
        self.windows.resize(room, [0; 16]);
        let (starts, windows) = (&mut self.starts[..room], &mut self.windows[..room]);
        windows[0] = *text.first_chunk()?;
        let separator = avx._mm256_set1_epi8(separator as i8);
        let (mut count, mut block) = (1, 0);
        while block < length && count <= wanted {
            let bytes: &[u8; 64 + 17] = text.get(block..)?.first_chunk()?;
            let [low, high]: [__m256i; 2] = cast(*bytes.first_chunk::<64>()?);
            let low = avx2._mm256_movemask_epi8(avx2._mm256_cmpeq_epi8(low, separator)) as u32;
            let high = avx2._mm256_movemask_epi8(avx2._mm256_cmpeq_epi8(high, separator)) as u32;
            let mut found = u64::from(low) | u64::from(high) << 32;
            if length - block < 64 {
                found &= (1 << (length - block)) - 1;
            }
            let mut next = count;
            count += found.count_ones() as usize;
            // Entries written past `count` are rubbish, and later blocks overwrite them.
            while next < count {
                let starts: &mut [u32; UNROLLED] = starts[next..].first_chunk_mut()?;
                let windows: &mut [[u8; 16]; UNROLLED] = windows[next..].first_chunk_mut()?;
                for (start, window) in starts.iter_mut().zip(windows) {
                    let offset = found.trailing_zeros() as usize + 1;
                    found &= found.wrapping_sub(1);
                    (*start, *window) = ((block + offset) as u32, *bytes[offset..].first_chunk()?);
                }
                next += UNROLLED;
            }
            block += 64;
        }
        (count == wanted && block >= length).then(|| starts[count] = length as u32 + 1)
    }
}

/// The values of eight fields, and a bit for each that is a short decimal. Others are rubbish.
#[inline(always)]
fn short_decimals(cpu: V3, windows: &[[u8; 16]; 8], starts: &[u32; 9]) -> ([f32; 8], u32) {
    let V3 { avx, avx2, .. } = cpu;
    let all = |value: i32| avx._mm256_set1_epi32(value);
    let quads = transpose(cpu, windows);
    let [from @ .., _] = *starts;
    let [_, to @ ..] = *starts;

    let negative =
        avx2._mm256_cmpeq_epi32(avx2._mm256_and_si256(quads[0], all(0xFF)), all(b'-'.into()));
    let sign_bits = avx2._mm256_and_si256(negative, all(8));
    // At most 9 only for a digit and then a point.
    let whole = avx2._mm256_and_si256(avx2._mm256_srlv_epi32(quads[0], sign_bits), all(0xFFFF));
    let whole = avx2._mm256_xor_si256(whole, all(u16::from_le_bytes(*b"0.").into()));
    // What is left of a field after its sign, digit, point and separator.
    let decimals = avx2._mm256_sub_epi32(cast(to), cast(from));
    let decimals = avx2._mm256_add_epi32(decimals, avx2._mm256_sub_epi32(negative, all(3)));
    let above =
        |value, most| avx2._mm256_xor_si256(avx2._mm256_max_epu32(value, all(most)), all(most));
    let mut faults =
        avx2._mm256_or_si256(above(whole, 9), above(avx2._mm256_sub_epi32(decimals, all(1)), 10));

    // The value of decimals 1 to 4, 5 to 8 or 9 to 12, with zeros after the last.
    let mut four_decimals = inlined(
        #[inline(always)]
        |group: usize| {
            let bytes = avx2._mm256_or_si256(
                avx2._mm256_srlv_epi32(quads[group], avx2._mm256_add_epi32(all(16), sign_bits)),
                avx2._mm256_sllv_epi32(quads[group + 1], avx2._mm256_sub_epi32(all(16), sign_bits)),
            );
            let bits = avx2
                ._mm256_subs_epu16(avx2._mm256_slli_epi32::<3>(decimals), all(32 * group as i32));
            let beyond = avx2._mm256_sllv_epi32(all(-1), bits);
            let digits =
                avx2._mm256_andnot_si256(beyond, avx2._mm256_xor_si256(bytes, all(0x3030_3030)));
            faults = avx2._mm256_or_si256(faults, avx2._mm256_subs_epu8(digits, all(0x0909_0909)));
            avx2._mm256_madd_epi16(
                avx2._mm256_maddubs_epi16(digits, all(0x010A_010A)),
                all(0x0001_0064),
            )
        },
    );
    let append = |high, low| avx2._mm256_add_epi32(avx2._mm256_mullo_epi32(high, all(10_000)), low);
    let leading = append(whole, four_decimals(0));

    let sizes = if avx2._mm256_movemask_epi8(avx2._mm256_cmpgt_epi32(decimals, all(4))) == 0 {
        // As in the published fastText vectors. Both operands are exact, so the quotient is rounded once.
        cast(avx._mm256_div_ps(avx._mm256_cvtepi32_ps(leading), avx._mm256_set1_ps(1e4)))
    } else {
        let [leading, trailing]: [[__m128i; 2]; 2] =
            cast([append(leading, four_decimals(1)), four_decimals(2)]);
        let scale = inlined(
            #[inline(always)]
            |half: usize| {
                let digits = avx
                    ._mm256_mul_pd(avx._mm256_cvtepi32_pd(leading[half]), avx._mm256_set1_pd(1e4));
                let digits = avx._mm256_add_pd(digits, avx._mm256_cvtepi32_pd(trailing[half]));
                avx._mm256_cvtpd_ps(avx._mm256_mul_pd(digits, avx._mm256_set1_pd(1e-12)))
            },
        );
        cast([scale(0), scale(1)])
    };
    let values = avx2._mm256_or_si256(sizes, avx2._mm256_slli_epi32::<31>(negative));
    let short = avx._mm256_movemask_ps(cast(avx2._mm256_cmpeq_epi32(faults, all(0))));
    (cast(values), short as u32)
}

/// Bytes 0 to 3 of all eight windows, then bytes 4 to 7, and so on.
#[inline(always)]
fn transpose(V3 { avx, avx2, .. }: V3, windows: &[[u8; 16]; 8]) -> [__m256i; 4] {
    let pair = |index: usize| avx._mm256_set_m128i(cast(windows[index + 4]), cast(windows[index]));
    let low = [
        avx2._mm256_unpacklo_epi32(pair(0), pair(1)),
        avx2._mm256_unpacklo_epi32(pair(2), pair(3)),
    ];
    let high = [
        avx2._mm256_unpackhi_epi32(pair(0), pair(1)),
        avx2._mm256_unpackhi_epi32(pair(2), pair(3)),
    ];
    [
        avx2._mm256_unpacklo_epi64(low[0], low[1]),
        avx2._mm256_unpackhi_epi64(low[0], low[1]),
        avx2._mm256_unpacklo_epi64(high[0], high[1]),
        avx2._mm256_unpackhi_epi64(high[0], high[1]),
    ]
}
