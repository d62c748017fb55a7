use crate::error::SeedError;

pub fn names() -> Result<Vec<String>, SeedError> {
    let text = std::fs::read_to_string("seeds.txt")?;
    Ok(text.lines().map(String::from).collect())
}
