//! Keeps the user's text from driving a terminal or a CI runner when we print it.

/// Replaces each control character but `\n` and `\t` with one visible character.
pub fn printable(text: &str) -> String {
    const WIDE_BRACKET: char = '\u{ff3b}';
    let shown = |(at, c)| match c {
        '\n' | '\t' => c,
        '[' if is_command_prefix(&text[..at]) => WIDE_BRACKET,
        _ => visible(c),
    };
    text.char_indices().map(shown).collect()
}

/// As [`printable`], for text that must stay on one line and may start it.
pub fn printable_line(text: &str) -> String {
    let shown: String = printable(text).chars().map(visible).collect();
    // GitHub's runner takes such a line for a command.
    if shown.trim_start().starts_with("::") { shown.replacen(':', "\u{ff1a}", 1) } else { shown }
}

/// The same JSON value, with escapes for what [`printable`] would replace.
pub fn printable_json(json: String) -> String {
    if json.is_ascii() && !json.contains('\x7f') && !json.contains("##") {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for (at, c) in json.char_indices() {
        if (c != '\n' && visible(c) != c) || (c == '[' && is_command_prefix(&json[..at])) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Anywhere in a log line, GitHub obeys `##[`, Azure `##vso[` and TeamCity `##teamcity[`.
fn is_command_prefix(before_bracket: &str) -> bool {
    before_bracket.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##")
}

fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
