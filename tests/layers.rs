//! The folders of `src/` depend one way, as the table in `ARCHITECTURE.md` says.

use std::path::Path;

/// The folders that a file names after `crate::`, also inside braces.
fn folders_used(source: &str) -> Vec<&str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric()).next()).collect()
}

#[test]
fn a_folder_uses_only_those_below_it() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(project.join("ARCHITECTURE.md")).unwrap();
    let layers: Vec<_> =
        page.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/` |")?.0)).collect();
    let folders =
        project.join("src").read_dir().unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), layers.len(), "{layers:?}");
    for (depth, layer) in layers.iter().enumerate() {
        let files = walkdir::WalkDir::new(project.join("src").join(layer)).into_iter().map(Result::unwrap);
        for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs")) {
            for used in folders_used(&std::fs::read_to_string(file.path()).unwrap()) {
                assert!(!layers[..depth].contains(&used), "{} uses {used}", file.path().display());
            }
        }
    }
}

/// A file that is written in another way would be missing from the journal.
#[test]
fn commands_and_reports_change_files_only_through_the_writer() {
    let ways = ["fs::write", "File::create", "rename(", "remove_file", "write_whole", "store::write_new"];
    for layer in ["cli", "commands", "report"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
        let files = walkdir::WalkDir::new(folder).into_iter().map(|file| file.unwrap().into_path());
        for file in files.filter(|file| file.is_file() && !file.ends_with("tests.rs")) {
            let source = std::fs::read_to_string(&file).unwrap();
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for way in ways {
                assert!(!code.contains(way), "{} uses {way}", file.display());
            }
        }
    }
}
