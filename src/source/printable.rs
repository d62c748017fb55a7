//! Keeps the user's text from driving a terminal or a CI runner when we print it.

/// Replaces each control character but `\n` and `\t` with one visible character.
pub fn printable(text: &str) -> String {
    let shown: String = text.chars().map(|c| if matches!(c, '\n' | '\t') { c } else { visible(c) }).collect();
    // GitHub's runner takes `##[` anywhere in a log line for a command.
    shown.replace("##[", "##\u{ff3b}")
}

/// As [`printable`], for text that must stay on one line.
pub fn printable_line(text: &str) -> String {
    printable(text).chars().map(visible).collect()
}

fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
