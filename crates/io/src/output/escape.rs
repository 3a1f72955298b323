//! Text that a terminal shows, and does not act on.

use std::io::{self, Write};

/// Writes control characters as JSON escapes, such as `\u001b`, so that JSON keeps its meaning.
/// Tabs and line ends pass. Each write must hold whole characters, as formatted text does.
pub struct Escaping<W>(pub W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(escaped(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (place, character) in text.char_indices() {
        let is_layout = matches!(character, '\t' | '\n') || text[place..].starts_with("\r\n");
        match character.is_control() && !is_layout {
            true => shown += &format!("\\u{:04x}", u32::from(character)),
            false => shown.push(character),
        }
    }
    shown
}
