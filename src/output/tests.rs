use tempfile::TempDir;

use super::*;

fn write(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |out| out.write_all(text.as_bytes()).map_err(Error::writing(path)))
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/out.txt");
    write(&path, "old").unwrap();
    let failed = write_atomically(&path, |out| {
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
