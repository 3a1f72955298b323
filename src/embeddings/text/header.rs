//! The top of a text file: whether there is a header, and how wide the rows are.

use std::cmp::Reverse;

use super::line;
use crate::embeddings::rows::check_shape;

pub(in crate::embeddings) const BOM: &[u8] = b"\xEF\xBB\xBF";
/// Rows that vote on the width, so that one bad row at the top is blamed, and not all the others.
const SAMPLE_ROWS: usize = 25;

pub(in crate::embeddings) struct Layout {
    pub dimension: usize,
    /// The header's count of rows.
    pub claimed: Option<usize>,
    /// Where the rows begin.
    pub skip_bytes: usize,
    pub skip_lines: u64,
}

/// The two whole numbers of a word2vec header. One too large for 64 bits saturates.
pub(in crate::embeddings) fn counts(line: &[u8]) -> Option<(u64, u64)> {
    let whole = |field: &[u8]| {
        let digits = field.iter().all(u8::is_ascii_digit);
        digits.then(|| String::from_utf8_lossy(field).parse().unwrap_or(u64::MAX))
    };
    let mut fields = line::fields(line).map(whole);
    let counts = (fields.next()??, fields.next()??);
    fields.next().is_none().then_some(counts)
}

/// `head` is the top of the file, or all of it if `whole`. A failure has its line.
pub(super) fn layout(
    head: &[u8],
    whole: bool,
    allow_header: bool,
) -> Result<Layout, (u64, String)> {
    let text = head.strip_prefix(BOM).unwrap_or(head);
    if !text.contains(&b'\n') && !text.contains(&0) && text.trim_ascii().contains(&b'\r') {
        let message =
            "lines end in a carriage return alone; save the file with LF or CRLF line ends";
        return Err((1, message.to_owned()));
    }
    let mut end = head.len() - text.len();
    let lines: Vec<(&[u8], u64, usize)> = (text.split_inclusive(|&byte| byte == b'\n').zip(1..))
        .map(|(line, number)| {
            end += line.len();
            (line, number, end)
        })
        .filter(|(line, ..)| (whole || line.ends_with(b"\n")) && !line::trim_end(line).is_empty())
        .take(1 << 16)
        .collect();
    let Some((&(first, number, end), rest)) = lines.split_first() else {
        return Err((1, super::long_line()));
    };
    let usual_width = |lines: &[(&[u8], u64, usize)]| {
        let widths: Vec<usize> = lines.iter().take(SAMPLE_ROWS).map(|l| line::width(l.0)).collect();
        let votes = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().copied().min_by_key(|width| Reverse(votes(width)))
    };

    // In a file of one dimension, `2020 5` is a row. It is a header only if it describes the file.
    let header = counts(first).filter(|&(rows, dimension)| {
        let describes = dimension == 1 && (!whole || rows == rest.len() as u64);
        // One row without its line end is more likely a file that was cut.
        let cut = rest.len() == 1 && !text.ends_with(b"\n") && dimension > 1 && rows > 1;
        allow_header && (describes || cut || usual_width(rest) != Some(1))
    });
    if let Some((rows, dimension)) = header {
        let (rows, dimension) = check_shape(rows, dimension).map_err(|why| (number, why))?;
        let found = usual_width(rest).filter(|&width| width > 0 && width != dimension);
        let all_have =
            |&width: &usize| rest.iter().take(SAMPLE_ROWS).all(|row| line::width(row.0) == width);
        if let Some(width) = found.filter(all_have).filter(|_| rest.len() > 1) {
            let message = format!(
                "the header says {dimension} dimensions, but the rows have {width} numbers; correct \
                 or remove the header"
            );
            return Err((number, message));
        }
        return Ok(Layout { dimension, claimed: Some(rows), skip_bytes: end, skip_lines: number });
    }
    let width = usual_width(&lines).unwrap_or(0);
    // `cat, 0.1, 0.2` would pass for a phrase and one number.
    let is_listed = |field: &[u8]| matches!(field, [.., b'0'..=b'9', b',' | b';']);
    if width == 0 || (width == 1 && line::fields(first).skip(1).any(is_listed)) {
        return Err((number, not_vectors(head, first)));
    }
    let (_, dimension) = check_shape(0, width as u64).map_err(|why| (number, why))?;
    Ok(Layout { dimension, claimed: None, skip_bytes: head.len() - text.len(), skip_lines: 0 })
}

fn not_vectors(head: &[u8], first_line: &[u8]) -> String {
    if head.starts_with(b"\xFF\xFE") || head.starts_with(b"\xFE\xFF") {
        return "this is UTF-16 text; save it as UTF-8".to_owned();
    }
    if head.contains(&0) {
        return "this is binary data in no known vector format; convert it to word2vec text or \
                binary, fastText .bin, finalfusion or .npy"
            .to_owned();
    }
    format!(
        "expected a word and then numbers, separated by spaces or tabs, but found {}; check that \
         this is a vector file, and not a dictionary or a CSV table",
        crate::input::quoted(&String::from_utf8_lossy(line::trim_end(first_line)))
    )
}
