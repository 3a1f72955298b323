//! Streaming a translation memory in TMX.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_TEXT_BYTES;
use lexmap_core::origin::{Origin, Repairs, quoted};
use lexmap_core::progress::Progress;
use lexmap_dictionary::is_language;
use lexmap_io::input::Input;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::text::ParallelText;

/// The inline elements that hold the original file's markup, and not its text.
const CODES: [&str; 5] = ["bpt", "ept", "ph", "it", "ut"];

/// A translation unit: its line, and each language with its segment.
type Unit = (u64, Vec<(String, String)>);

pub(crate) fn recognizes(input: &mut Input) -> Result<bool> {
    let head: Vec<u8> =
        input.peek(4096)?.iter().copied().filter(|&byte| byte != 0 && byte.is_ascii()).collect();
    Ok(head.trim_ascii_start().starts_with(b"<") && head.windows(4).any(|tag| tag == b"<tmx"))
}

pub(crate) fn read(
    mut input: Input,
    names: [&str; 2],
    text: &mut ParallelText,
    progress: &dyn Progress,
) -> Result<Origin> {
    let (path, mut repairs) = (input.path().to_owned(), Repairs::default());
    let decoded =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&mut input);
    let mut units = Units::new(BufReader::new(decoded));
    let (mut chosen, mut bytes) = (text.languages.clone().filter(|_| names == ["", ""]), 0);
    while let Some((line, segments)) =
        units.next().map_err(|fault| Error::at_line(&path, units.line, fault))?
    {
        if chosen.is_none() && segments.len() >= 2 {
            let codes: Vec<&str> = segments.iter().map(|segment| segment.0.as_str()).collect();
            chosen = Some(
                choose(&codes, names, &units.source)
                    .map_err(|fault| Error::at_line(&path, line, fault))?,
            );
        }
        let in_language = |code: &String| {
            let exact = segments.iter().find(|segment| segment.0.eq_ignore_ascii_case(code));
            let is_alone =
                chosen.iter().flatten().filter(|other| primary(other) == primary(code)).count()
                    == 1;
            exact.or(segments
                .iter()
                .find(|segment| is_alone && primary(&segment.0) == primary(code)))
        };
        match chosen.as_ref().map(|codes| codes.each_ref().map(in_language)) {
            Some([Some(source), Some(target)]) => {
                bytes += (source.1.len() + target.1.len()) as u64;
                text.push([&source.1, &target.1], line);
            }
            _ => repairs.note("units without both languages, skipped", || format!("line {line}")),
        }
        if bytes > MAX_TEXT_BYTES {
            let message =
                format!("its segments pass the limit of {MAX_TEXT_BYTES} bytes; give a part of it");
            return Err(Error::at_line(&path, line, message));
        }
    }
    drop(units);
    text.languages = text.languages.take().or(chosen);
    let origin = input.finish("tmx", repairs)?;
    origin.warn(&path, progress);
    Ok(origin)
}

fn primary(code: &str) -> String {
    code.split(['-', '_']).next().unwrap_or_default().to_lowercase()
}

/// The languages that the sides' `names` stand for. Where they are silent, the header's source comes first.
fn choose(codes: &[&str], names: [&str; 2], header: &str) -> Result<[String; 2], String> {
    let named = |name: &str| codes.iter().copied().find(|code| is_language(name, code));
    let other =
        |than: &str| codes.iter().copied().find(|&code| code != than).filter(|_| codes.len() == 2);
    let pair = match names.map(named) {
        [Some(source), Some(target)] if source != target => Some((source, target)),
        [Some(source), None] => Some(source).zip(other(source)),
        [None, Some(target)] => other(target).zip(Some(target)),
        _ => {
            let source = named(header).unwrap_or(codes[0]);
            Some(source).zip(other(source))
        }
    };
    pair.map(|pair| <[&str; 2]>::from(pair).map(str::to_owned)).ok_or_else(|| {
        let codes: Vec<String> = codes.iter().take(30).map(|code| quoted(code)).collect();
        format!("set `source.name` and `target.name` to two of its languages: {}", codes.join(", "))
    })
}

struct Units<R> {
    reader: Reader<Lines<R>>,
    buffer: Vec<u8>,
    /// The header's `srclang`.
    source: String,
    line: u64,
    is_closed: bool,
}

impl<R: BufRead> Units<R> {
    fn new(inner: R) -> Self {
        let reader = Reader::from_reader(Lines { inner, line: 1 });
        Self { reader, buffer: Vec::new(), source: String::new(), line: 1, is_closed: false }
    }

    fn next(&mut self) -> Result<Option<Unit>, String> {
        let attribute = |tag: &BytesStart, name: &str| {
            Some(tag.try_get_attribute(name).ok()??.value.into_owned())
        };
        let (mut unit, mut in_segment, mut codes): (Unit, _, _) =
            (Default::default(), false, 0_usize);
        loop {
            self.buffer.clear();
            self.line = self.reader.get_ref().line;
            let event = self.reader.read_event_into(&mut self.buffer);
            let mut add = |text: &str| {
                if let Some(segment) = unit.1.last_mut().filter(|_| in_segment && codes == 0) {
                    segment.1.push_str(text);
                }
            };
            match event.map_err(|error| {
                format!("the XML is broken ({error}); export it again, as UTF-8")
            })? {
                Event::Text(text) => add(&text),
                Event::CData(text) => add(&text),
                Event::GeneralRef(name) => {
                    add(unescape(&format!("&{};", &*name)).as_deref().unwrap_or(" "))
                }
                Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == "header" => {
                    self.source = attribute(&tag, "srclang").unwrap_or_default();
                }
                Event::Empty(_) => add(" "),
                Event::Start(tag) => match tag.name().as_ref() {
                    "tu" => unit = (self.line, Vec::new()),
                    // Before TMX 1.3, the attribute had no prefix.
                    "tuv" => {
                        let code = attribute(&tag, "xml:lang").or_else(|| attribute(&tag, "lang"));
                        unit.1.push((code.unwrap_or_default(), String::new()));
                    }
                    "seg" => in_segment = true,
                    name => {
                        add(if name == "ph" { " " } else { "" });
                        codes += usize::from(CODES.contains(&name));
                    }
                },
                Event::End(tag) => match tag.name().as_ref() {
                    "tu" => return Ok(Some(unit)),
                    "tmx" => self.is_closed = true,
                    "seg" => in_segment = false,
                    name => codes -= usize::from(CODES.contains(&name)),
                },
                Event::Eof if self.is_closed => return Ok(None),
                Event::Eof => return Err("the file is truncated; export or copy it again".into()),
                _ => {}
            }
        }
    }
}

/// Counts the lines that have been consumed.
struct Lines<R> {
    inner: R,
    line: u64,
}

impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Lines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        let passed = self.inner.fill_buf().unwrap_or_default().iter().take(count);
        self.line += passed.filter(|&&byte| byte == b'\n').count() as u64;
        self.inner.consume(count);
    }
}
