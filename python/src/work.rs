//! Running library calls without the GIL, while Python stays able to stop them.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use lexmap::{Error, Progress};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Watcher {
    cancelled: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

impl Progress for Watcher {
    fn warn(&self, message: &str) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_owned());
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Does the job on other threads. The calling one runs Python's signal handlers, as only it may.
///
/// Each call has a pool of its own: a lasting one would have no threads in a forked child.
pub fn work<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(&dyn Progress) -> lexmap::Result<T> + Send,
) -> PyResult<T> {
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let watcher = Watcher::default();
    let result = py.detach(|| {
        pool.in_place_scope(|scope| {
            let ((sender, receiver), watcher) = (mpsc::channel(), &watcher);
            scope.spawn(move |_| drop(sender.send(job(watcher))));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(result) => return Ok(result),
                    // The job panicked, and the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return Ok(Err(Error::Interrupted)),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if let Some(Err(signal)) = Python::try_attach(|py| py.check_signals()) {
                    watcher.cancelled.store(true, Ordering::Relaxed);
                    return Err(signal);
                }
            }
        })
    })?;
    for message in watcher.warnings.into_inner().unwrap_or_else(PoisonError::into_inner) {
        py.import("lexmap._convert")?.call_method1("warn", (message,))?;
    }
    result.map_err(exception)
}

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        // The kind picks the subclass of OSError.
        Error::Io { source, .. } => io::Error::new(source.kind(), message).into(),
        // A config that came as a dict has no line to point to.
        Error::Input { path, message, .. } if path.as_os_str() == "config" && !path.exists() => {
            PyValueError::new_err(message)
        }
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(message),
    }
}
