use super::*;

#[test]
fn a_zip_keeps_its_files_and_refuses_damage_and_bombs() {
    let text = "sphere 0 0 0 1\n".repeat(99).into_bytes();
    let mut archive = zip(&[("é/a.mdl", &text), ("é/", b""), ("__MACOSX/._a", b"x"), ("../../b", b"")]);
    assert_eq!(import::zip(&archive).unwrap(), [("é/a.mdl".to_owned(), text), ("b".to_owned(), Vec::new())]);
    archive[45] ^= 1;
    assert_eq!(import::zip(&archive).unwrap_err().to_string(), "`é/a.mdl` is damaged");
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 27] = 0x7F;
    assert!(import::zip(&archive).unwrap_err().to_string().starts_with("past the limit"));
}

#[test]
fn a_zip64_is_read() {
    assert_eq!(
        import::zip(&fixture("wide.zip")).unwrap(),
        [("a.mdl".to_owned(), "point 1 1\n".repeat(9).into_bytes())]
    );
}

#[test]
fn a_zip_of_too_many_files_is_refused() {
    let archive = zip(&vec![("a", &[][..]); mdl_playground::limits::ZIP_ENTRIES + 1]);
    assert_eq!(import::zip(&archive).unwrap_err().to_string(), "past the limit of 10000 files in a zip");
}
