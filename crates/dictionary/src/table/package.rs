//! Checking a zipped workbook before calamine opens it, since that verifies no checksum and makes
//! room for whatever a sheet claims to hold.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use lexmap_core::limits::{MAX_CELL_BYTES, MAX_TABLE_BYTES};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

/// The markup of a workbook is many times as long as its words.
const MAX_UNPACKED_BYTES: u64 = 16 * MAX_TABLE_BYTES;
/// What calamine spends on each cell of the rectangle around an OpenDocument sheet's content.
const BYTES_PER_CELL: u64 = 128;
const MAX_SPREAD_BYTES: u64 = 4 * MAX_TABLE_BYTES;

/// About how much calamine will hold at once, or why the workbook cannot be read.
pub(super) fn loaded_size(bytes: &[u8]) -> Result<usize, String> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(bytes.len()) };
    let damaged = |error: &dyn std::error::Error| {
        format!(
            "this workbook is damaged ({error}); get it again, or save it again as .xlsx or CSV"
        )
    };
    let (mut unpacked, mut loaded) = (0_u64, 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| damaged(&error))?;
        let (name, size) = (String::from_utf8_lossy(part.name_raw()).into_owned(), part.size());
        unpacked = unpacked.saturating_add(size);
        if unpacked > MAX_UNPACKED_BYTES {
            return Err(format!(
                "this workbook unpacks to more than {MAX_UNPACKED_BYTES} bytes, which is the limit; \
                 save the columns in use as CSV"
            ));
        }
        // The checksum is verified on reaching the end.
        let longest = longest_text(part.take(size + 1)).map_err(|error| damaged(&error))?;
        let has_cells =
            name == "content.xml" || name.contains("sheets/") || name.contains("sharedStrings");
        if has_cells && name.ends_with(".xml") && longest > MAX_CELL_BYTES {
            return Err(format!(
                "a cell is longer than the limit of {MAX_CELL_BYTES} bytes; shorten it"
            ));
        }
        loaded = loaded.max(match name.as_str() {
            "xl/sharedStrings.xml" => 2 * size,
            "xl/sharedStrings.bin" => 3 * size,
            "content.xml" => {
                let part = archive.by_index(index).map_err(|error| damaged(&error))?;
                4 * size + spread(BufReader::new(part))?
            }
            _ => 0,
        });
    }
    Ok(loaded.try_into().unwrap_or(usize::MAX))
}

/// The most bytes between two tags.
fn longest_text(part: impl Read) -> io::Result<usize> {
    let (mut part, mut run, mut longest) = (BufReader::with_capacity(1 << 16, part), 0, 0);
    loop {
        let piece = part.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(longest);
        }
        run = memchr::memrchr(b'<', piece).map_or(run + length, |last| length - last);
        longest = longest.max(run);
        part.consume(length);
    }
}

/// The memory that an OpenDocument file takes once its repeated rows, cells and spaces are written out.
fn spread(content: impl BufRead) -> Result<u64, String> {
    let times = |tag: &BytesStart, name: &str| {
        let count =
            tag.try_get_attribute(name).ok().flatten().and_then(|count| count.value.parse().ok());
        count.unwrap_or(1_u64).min(u32::MAX.into())
    };
    let (mut reader, mut buffer, mut total) = (Reader::from_reader(content), Vec::new(), 0_u64);
    // Each pair is of the rows and the columns.
    let (mut place, mut used, mut repeats) = ([0_u64; 2], [0_u64; 2], [1_u64; 2]);
    // Broken XML is left for calamine to explain.
    while let Ok(event) = reader.read_event_into(&mut buffer) {
        let mut text = 0;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table" => (place, used) = Default::default(),
                "table:table-row" => {
                    repeats = [times(tag, "table:number-rows-repeated"), 1];
                    place = [place[0].saturating_add(repeats[0]), 0];
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    repeats[1] = times(tag, "table:number-columns-repeated");
                    place[1] = place[1].saturating_add(repeats[1]);
                    if tag.contains("value") || tag.contains("formula") {
                        let before = used[0].saturating_mul(used[1]);
                        used = [place[0], used[1].max(place[1])];
                        let added = used[0].saturating_mul(used[1]) - before;
                        total = total.saturating_add(added.saturating_mul(BYTES_PER_CELL));
                        text = tag.len() as u64;
                    }
                }
                "text:s" => text = times(tag, "text:c"),
                _ => {}
            },
            Event::Text(piece) => text = piece.trim().len() as u64,
            Event::Eof => break,
            _ => {}
        }
        total = total.saturating_add(text.saturating_mul(repeats[0]).saturating_mul(repeats[1]));
        if total > MAX_SPREAD_BYTES {
            return Err(format!(
                "the cell in row {} and column {} is too far from the others, or too long; clear it, \
                 or save the workbook as .xlsx or CSV",
                place[0], place[1]
            ));
        }
        buffer.clear();
    }
    Ok(total)
}
