//! Removing half-written files when the user or a scheduler ends the command.

/// Lets each of these signals end the process as it would have, once the temporaries are gone.
#[cfg(unix)]
pub(super) fn clean_up_on_interrupt() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let wanted = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| is_default(signal));
    let wanted: Vec<_> = wanted.collect();
    if wanted.is_empty() {
        return;
    }
    let (registered, waiting) = std::sync::mpsc::channel::<()>();
    // The handlers are set on their own thread, so that none is set if it cannot start.
    let watch = move || {
        let signals = signal_hook::iterator::Signals::new(wanted);
        drop(registered);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            let end = || drop(signal_hook::low_level::emulate_default_handler(signal));
            lexmap_io::output::abandon_all(end);
        }
    };
    std::thread::Builder::new().spawn(watch).ok();
    waiting.recv().ok();
}

#[cfg(not(unix))]
pub(super) fn clean_up_on_interrupt() {}

/// A signal that is ignored, as under `nohup`, or handled by a host program, is not ours to take.
#[cfg(unix)]
fn is_default(signal: libc::c_int) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, the call only fills `action`, for which zeros are valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr()) == 0
            && action.assume_init().sa_sigaction == libc::SIG_DFL
    }
}
