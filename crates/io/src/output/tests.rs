use tempfile::TempDir;

use super::guard::check_writable;
use super::*;

fn write(path: &Path, text: &str) -> Result<()> {
    Output::new(path, Vec::new())?.write_bytes(text.as_bytes())
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/out.txt");
    write(&path, "old").unwrap();
    let failed = Output::new(&path, Vec::new()).unwrap().write(|out| {
        out.write_all(&[0; 1 << 20]).unwrap();
        Err(Error::Interrupted)
    });
    assert!(matches!(failed, Err(Error::Interrupted)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
}

#[test]
fn checking_finds_a_full_disk_or_a_blocked_path_and_leaves_nothing() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("runs/en-de");
    check_writable(&path, 1000).unwrap();
    let full = check_writable(&path, u64::MAX).unwrap_err().to_string();
    assert!(full.contains("MB free") && full.contains("another disk"), "{full}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    fs::write(folder.path().join("runs"), "a file").unwrap();
    assert!(check_writable(&path, 0).unwrap_err().to_string().contains("cannot write"));
}

#[cfg(unix)]
#[test]
fn permissions_are_the_usual_ones_or_those_of_the_replaced_file() {
    use std::os::unix::fs::PermissionsExt;

    let folder = TempDir::new().unwrap();
    let [usual, ours, link] = ["usual", "ours", "link"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&usual, "").unwrap();
    write(&ours, "").unwrap();
    assert_eq!(mode(&ours), mode(&usual));

    fs::set_permissions(&ours, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&ours, &link).unwrap();
    write(&link, "through the link").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (mode(&ours), fs::read_to_string(&ours).unwrap()),
        (0o640, "through the link".into())
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_through() {
    use std::os::fd::AsRawFd;

    let (reader, writer) = io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", writer.as_raw_fd()));
    check_writable(&path, u64::MAX).unwrap();
    write(&path, "text").unwrap();
    drop(writer);
    assert_eq!(io::read_to_string(reader).unwrap(), "text");
}

#[test]
fn a_side_file_never_stands_beside_a_matrix_of_another_write() {
    let folder = TempDir::new().unwrap();
    let [matrix, list] =
        ["m.npy", "m.vocab"].map(|name| Output::new(&folder.path().join(name), vec![]).unwrap());
    let write = |content: &'static [u8], side: Result<Output>| {
        matrix.write_with_side_file(|out| {
            out.write_all(content).map_err(matrix.failed())?;
            Ok(Some((side?, content)))
        })
    };
    write(b"old", matrix.beside(list.path())).unwrap();
    assert!(write(b"new", Err(Error::Interrupted)).is_err());
    assert_eq!([&matrix, &list].map(|file| fs::read(file.path()).unwrap()), [b"old"; 2]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn only_a_declined_fsync_is_passed_over() {
    let passes = |code| place::is_unsupported(&io::Error::from_raw_os_error(code));
    assert!([libc::ENOTSUP, libc::EINVAL, libc::ENOSYS, libc::ENOTTY].into_iter().all(passes));
    assert!(![libc::EIO, libc::ENOSPC, libc::EDQUOT].into_iter().any(passes));
    // A pipe declines it as such a file system does.
    let (_reader, writer) = io::pipe().unwrap();
    sync(&File::from(std::os::fd::OwnedFd::from(writer))).unwrap();
}

#[test]
fn a_terminal_gets_control_characters_as_text() {
    let mut shown = Vec::new();
    writeln!(Escaping(&mut shown), "a\u{1b}[2J\u{9b}1m\u{7}\tü").unwrap();
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.ends_with("\tü\n") && shown.contains("[2J"), "{shown}");
    assert!(!shown.contains(['\u{1b}', '\u{9b}', '\u{7}']), "{shown}");
}
