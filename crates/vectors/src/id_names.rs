//! Telling a table's column of ids by its name.

/// What tables call their column of ids, the likeliest first.
const NAMES: [&str; 7] = ["id", "_id", "word", "token", "key", "name", "uuid"];
/// What pandas calls an index that has no name.
pub const UNNAMED_INDEX: &str = "__index_level_0__";
const LEFTOVERS: [&str; 5] = [UNNAMED_INDEX, "", "index", "level_0", "unnamed: 0"];

/// The column with the lowest holds the ids. An index of whole numbers only tells where the rows
/// stood before they were filtered or shuffled, so it comes last.
pub(crate) fn unlikeliness(name: &str, is_whole: bool) -> usize {
    let name = name.to_lowercase();
    let later = match LEFTOVERS.contains(&name.as_str()) {
        true if is_whole => 3,
        true => 0,
        false => 1 + usize::from(!name.ends_with("_id")),
    };
    NAMES.iter().position(|known| *known == name).unwrap_or(NAMES.len() + later)
}
