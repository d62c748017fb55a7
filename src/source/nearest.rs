/// The end of an error message about a misspelt name: the closest known name, or nothing.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const SIMILAR_ENOUGH: f64 = 0.7;
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score >= SIMILAR_ENOUGH => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}
