//! How the page writes numbers. A figure that does not exist is a dash.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const NONE: &str = "–";

pub(super) fn percent(share: Option<f64>) -> String {
    finite(share).map_or(NONE.into(), |share| format!("{:.1}%", 100.0 * share))
}

/// Three decimals unless told otherwise.
pub(super) fn decimal(value: Option<f64>, decimals: Option<usize>) -> String {
    finite(value).map_or(NONE.into(), |value| match value.abs() < 1e6 {
        true => format!("{value:.*}", decimals.unwrap_or(3)),
        false => format!("{value:.2e}"),
    })
}

/// As few characters as will do for a tick: `0.25`, `20k`, `1e-6`.
pub(super) fn short(value: f64) -> String {
    // Rounding drops the noise of sums such as 0.1 + 0.2.
    let rounded = |value: f64| format!("{value:.9e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".into(),
        1e-3..1e4 => rounded(value).to_string(),
        1e4..1e6 => format!("{}k", rounded(value / 1e3)),
        _ => format!("{:e}", rounded(value)),
    }
}

fn finite(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite())
}

/// A link to the report in a folder below the sweep's, whatever characters its name has.
pub(super) fn link(folder: &str) -> String {
    const ENCODED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
    format!("./{}/report.html", utf8_percent_encode(folder, ENCODED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_plain() {
        assert_eq!([0.1 + 0.2, -0.0, 2e4, 1e-6].map(short), ["0.3", "0", "20k", "1e-6"]);
        assert_eq!(
            [7, 1005, 2_000_000].map(crate::report::text::count),
            ["7", "1,005", "2,000,000"]
        );
        assert_eq!([Some(0.3835), Some(f64::NAN), None].map(percent), ["38.4%", NONE, NONE]);
    }
}
