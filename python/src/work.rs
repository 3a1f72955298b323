//! Running library calls without the GIL, while Python stays able to stop them.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lexmap::{Error, Progress};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// A call that ends within this time shows no progress.
const QUIET_START: Duration = Duration::from_millis(200);
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Watcher {
    cancelled: AtomicBool,
    warnings: Mutex<Vec<String>>,
    /// The running tasks by number, each with its label, its steps so far and its total.
    tasks: Mutex<BTreeMap<u64, (String, u64, u64)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// Runs Python's signal handlers, and shows the tasks once the call has lasted a moment.
    fn attend(&self, py: Python<'_>, bars: &mut Option<Py<PyAny>>, began: Instant) -> PyResult<()> {
        py.check_signals()?;
        if bars.is_none() && began.elapsed() > QUIET_START {
            *bars = Some(py.import("lexmap._progress")?.call_method0("Bars")?.unbind());
        }
        let tasks = lock(&self.tasks).clone();
        bars.as_ref().map_or(Ok(()), |bars| bars.call_method1(py, "show", (tasks,)).map(drop))
    }
}

impl Progress for Watcher {
    fn start(&self, task: u64, label: &str, total: u64) {
        lock(&self.tasks).insert(task, (label.to_owned(), 0, total));
    }

    fn advance(&self, task: u64, steps: u64) {
        lock(&self.tasks).entry(task).and_modify(|task| task.1 += steps);
    }

    fn finish(&self, task: u64) {
        lock(&self.tasks).remove(&task);
    }

    fn warn(&self, message: &str) {
        lock(&self.warnings).push(message.to_owned());
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Does the job on other threads. The calling one runs Python's signal handlers, as only it may,
/// and shows the progress.
///
/// Each call has a pool of its own: a lasting one would have no threads in a forked child.
pub fn work<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(&dyn Progress) -> lexmap::Result<T> + Send,
) -> PyResult<T> {
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (watcher, mut bars, began) = (Watcher::default(), None, Instant::now());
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
                if let Some(Err(signal)) =
                    Python::try_attach(|py| watcher.attend(py, &mut bars, began))
                {
                    watcher.cancelled.store(true, Ordering::Relaxed);
                    return Err(signal);
                }
            }
        })
    });
    if let Some(bars) = bars {
        bars.call_method0(py, "close")?;
    }
    let result = result?;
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
