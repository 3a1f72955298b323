//! Results to standard output; progress, notes and warnings to standard error.

use std::collections::HashMap;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Progress;
use lexmap_io::output::{Escaping, escaped};
use serde::Serialize;

/// What every command is given.
pub(crate) struct Context {
    pub json: bool,
    pub quiet: bool,
    pub force: bool,
    progress: Terminal,
}

impl Context {
    pub fn new(json: bool, quiet: bool, force: bool) -> Self {
        let area = (!quiet && io::stderr().is_terminal()).then(MultiProgress::new);
        Self { json, quiet, force, progress: Terminal { area, bars: Mutex::default() } }
    }

    pub fn progress(&self) -> &dyn Progress {
        &self.progress
    }

    pub fn note(&self, message: &str) {
        if !self.quiet {
            self.progress.say(message);
        }
    }

    /// Prints text for people, or JSON, with control characters escaped.
    ///
    /// A closed pipe comes back as an error, to stop the work; `main` then ends quietly.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = Escaping(BufWriter::with_capacity(64 << 10, io::stdout()));
        let written = write(&mut out).and_then(|()| out.flush());
        written.map_err(Error::writing(Path::new("standard output")))
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        self.print(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            writeln!(out)
        })
    }
}

/// A path from the working folder, if it lies below it.
pub(crate) fn shown(path: &Path) -> String {
    let inside = std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok());
    match inside.unwrap_or(path).display().to_string() {
        text if text.is_empty() => ".".to_owned(),
        text => text,
    }
}

struct Terminal {
    /// `None` when no bars are drawn.
    area: Option<MultiProgress>,
    bars: Mutex<HashMap<u64, ProgressBar>>,
}

impl Terminal {
    fn say(&self, message: &str) {
        let say = || writeln!(io::stderr(), "{}", escaped(message)).ok();
        self.area.as_ref().map_or_else(say, |area| area.suspend(say));
    }

    fn bars(&self) -> MutexGuard<'_, HashMap<u64, ProgressBar>> {
        self.bars.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Terminal {
    fn start(&self, task: u64, label: &str, total: u64) {
        let Some(area) = &self.area else { return };
        let template = match total {
            0 => "{msg:32!} {spinner} {elapsed}",
            _ => "{msg:32!} {bar:28.cyan/dim} {percent:>3}%  {eta} left",
        };
        let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
        let bar = area.add(ProgressBar::new(total).with_style(style.progress_chars("━╸─")));
        bar.set_message(escaped(label));
        bar.enable_steady_tick(Duration::from_millis(200));
        self.bars().insert(task, bar);
    }

    fn advance(&self, task: u64, steps: u64) {
        if self.area.is_some()
            && let Some(bar) = self.bars().get(&task)
        {
            bar.inc(steps);
        }
    }

    fn finish(&self, task: u64) {
        if let (Some(area), Some(bar)) = (&self.area, self.bars().remove(&task)) {
            bar.finish_and_clear();
            area.remove(&bar);
        }
    }

    fn warn(&self, message: &str) {
        self.say(&format!("warning: {message}"));
    }
}
