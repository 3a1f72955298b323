//! Bytes to text, for the small files that people edit and save in many ways.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Repairs, quoted};

/// The encoding that the setting `key` names. Python's `latin-1` and `utf-8-sig` will do too.
pub fn encoding_named(key: &str, name: &str) -> Result<&'static Encoding> {
    let label = name.to_lowercase().replace("latin-", "latin").replace("-sig", "");
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::invalid(format!(
            "`{key}`: {} is not known; use a name such as utf-8, utf-16, windows-1252 or shift_jis",
            quoted(name)
        ))
    })
}

/// Decodes by the byte order mark, else as `wanted`, else as chardetng detects. Lines end in `\n` afterwards.
pub fn decode(
    bytes: &[u8],
    wanted: Option<&'static Encoding>,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<(String, &'static Encoding)> {
    let told = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(wanted);
    let (text, encoding, damaged) = told.unwrap_or_else(|| detect(bytes)).decode(bytes);
    if text.contains('\0') {
        let message = "this is binary data, or UTF-16 without a byte order mark; check that it is \
                       the right file, and save it as UTF-8 or set `encoding: utf-16le`";
        return Err(Error::in_file(path, message));
    }
    if told.is_none() && encoding != UTF_8 {
        refuse_damaged_utf8(bytes, path)?;
    }
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    if told.is_none()
        && encoding != UTF_8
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

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow, and would say the same of valid UTF-8.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[..bytes.len().min(4 << 20)];
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// A legacy encoding would garble all the sound words of a UTF-8 file that has a few broken bytes.
fn refuse_damaged_utf8(bytes: &[u8], path: &Path) -> Result<()> {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if sound < 2 * broken {
        return Ok(());
    }
    let before = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let message = "this line is not UTF-8, though most of the file is; mend it, or set `encoding: \
                   utf-8` to read the file as it is";
    Err(Error::at_line(path, before.matches('\n').count() as u64 + 1, message))
}
