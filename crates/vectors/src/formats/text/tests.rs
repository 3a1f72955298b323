use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::write;
use crate::tokens::plain_rows::{PADDING, PlainRows, one_by_one};

/// Both row parsers must give the bits that the standard parser gives, or refuse as it does.
fn assert_agree_with_std(fields: &[String]) {
    let standard = |field: &String| field.parse().ok().filter(|value: &f32| value.is_finite());
    let expected: Option<Vec<u32>> = fields.iter().map(|f| standard(f).map(f32::to_bits)).collect();
    let row = fields.join(" ");
    // Digits follow the row, so that using the padding would show.
    let padded = row.clone() + &"7 ".repeat(PADDING / 2);
    let mut vector = vec![0.0; fields.len()];
    let bits = |vector: &[f32]| vector.iter().map(|value| value.to_bits()).collect();

    let parsed = PlainRows::default().parse(padded.as_bytes(), row.len(), b' ', &mut vector);
    assert_eq!(parsed.map(|()| bits(&vector)), expected, "{row}");
    let parsed = one_by_one(row.as_bytes(), b' ', &mut vector);
    assert_eq!(parsed.map(|()| bits(&vector)), expected, "{row}");
}

#[test]
fn every_number_of_four_decimals_is_parsed_exactly() {
    let all: Vec<String> =
        (-99_999..=99_999).map(|n| format!("{:.4}", f64::from(n) / 1e4)).collect();
    all.chunks(300).for_each(assert_agree_with_std);
}

#[test]
fn decimals_next_to_a_tie_round_the_right_way() {
    for decimals in 7..=13 {
        let halfway =
            |bits: u32| f64::midpoint(f32::from_bits(bits).into(), f32::from_bits(bits + 1).into());
        let floats = (0.001_f32.to_bits()..10_f32.to_bits()).step_by(5003);
        let all: Vec<String> = floats.map(|bits| format!("{:.decimals$}", halfway(bits))).collect();
        all.chunks(50).for_each(assert_agree_with_std);
    }
}

#[test]
fn a_row_of_another_width_is_left_to_the_careful_parser() {
    for count in [1, 7, 9, 200] {
        let row = vec!["1"; count].join(" ");
        let padded = row.clone() + &" ".repeat(PADDING);
        assert!(
            PlainRows::default().parse(padded.as_bytes(), row.len(), b' ', &mut [0.; 8]).is_none()
        );
        assert!(one_by_one(row.as_bytes(), b' ', &mut [0.0; 8]).is_none());
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn numbers_of_any_shape_are_parsed_exactly(
        fields in prop::collection::vec(
            r"-?[0-9]\.[0-9]{1,13}|[-+]?[0-9]{1,3}(\.[0-9]{0,5})?(e-[0-9]{1,2})?",
            1..40,
        ),
    ) {
        assert_agree_with_std(&fields);
    }

    #[test]
    fn one_wrong_character_is_noticed(
        mut fields in prop::collection::vec(r"-?[0-9]\.[0-9]{1,11}", 1..12),
        place: [prop::sample::Index; 2],
        wrong in "[-+./:e,\0a°]",
    ) {
        let field = place[0].get_mut(&mut fields);
        let at = place[1].index(field.len());
        field.replace_range(at..=at, &wrong);
        assert_agree_with_std(&fields);
    }

    #[test]
    fn fixed_decimals_are_those_of_the_standard_formatter(
        value in prop_oneof![any::<f32>(), -3.0..3.0_f32, (-99..99).prop_map(|n| n as f32 / 16.0)],
        decimals in 0..12_u8,
    ) {
        let mut out = Vec::new();
        write::number(&mut out, value, Some(decimals));
        prop_assert_eq!(String::from_utf8(out).unwrap(), format!("{value:.*}", decimals.into()));
    }
}
