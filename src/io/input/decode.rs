//! Bytes to text, for the small files that people edit and save in many ways.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Repairs, quoted};
use crate::error::{Error, Result};

/// The encoding that the setting `key` names. Python's `latin-1` and `utf-8-sig` will do too.
pub(crate) fn encoding_named(key: &str, name: &str) -> Result<&'static Encoding> {
    let label = name.to_lowercase().replace("latin-", "latin").replace("-sig", "");
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::invalid(format!(
            "`{key}`: {} is not known; use a name such as utf-8, utf-16, windows-1252 or shift_jis",
            quoted(name)
        ))
    })
}

/// Decodes by the byte order mark, else as `wanted`, else by a guess. Lines end in `\n` afterwards.
pub(crate) fn decode(
    bytes: &[u8],
    wanted: Option<&'static Encoding>,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<(String, &'static Encoding)> {
    let told = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(wanted);
    let (text, encoding, damaged) = told.unwrap_or_else(|| guess(bytes)).decode(bytes);
    if text.contains('\0') {
        let message = "this is binary data, not text; check that it is the right file";
        return Err(Error::in_file(path, message));
    }
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    if told.is_none()
        && !encoding.name().starts_with("UTF")
        && let Some(line) = text.lines().find(|line| !line.is_ascii())
    {
        let count = text.lines().filter(|line| !line.is_ascii()).count();
        let kind = format!("lines that are not UTF-8, read as {}", encoding.name());
        repairs.note_many(&kind, count, || quoted(line));
    }
    for line in text.lines().filter(|line| damaged && line.contains('\u{FFFD}')) {
        repairs.note("lines with undecodable bytes", || quoted(line));
    }
    Ok((text, encoding))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16 every separator and line end has a zero byte, always on the same side.
    let zeros = |side: usize| bytes.iter().skip(side).step_by(2).filter(|&&b| b == 0).count();
    let holds = |unit: [u8; 2]| bytes.as_chunks().0.contains(&unit);
    if bytes.contains(&0) {
        return match zeros(1) > zeros(0) {
            true if holds(*b"\n\0") => UTF_16LE,
            false if holds(*b"\0\n") => UTF_16BE,
            _ => UTF_8,
        };
    }
    // A few broken characters do not make a UTF-8 file a legacy one.
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= 2 * broken {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[..bytes.len().min(4 << 20)];
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}
