//! Gives local variables names that say nothing.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::tokens;

const MARK: &str = "qq";

/// Renames each variable whose name is nothing else in the file, such as a field, a function or a tool's parameter.
pub fn locals(text: &str, rng: &mut Rng) -> String {
    let ranges = tokens::ranges(text);
    let token = |index: usize| ranges.get(index).map_or("", |range| &text[range.clone()]);
    let (mut bound, mut other) = (BTreeSet::new(), BTreeSet::new());
    let mut in_struct = vec![false];
    for index in 2..ranges.len() {
        let [earlier, before, word, after] = [index - 2, index - 1, index, index + 1].map(token);
        match word {
            "(" | "[" | "{" => in_struct.push(word == "{" && before.starts_with(char::is_uppercase)),
            ")" | "]" | "}" => drop(in_struct.pop()),
            _ if !is_variable_name(word) || before == "." => {}
            _ if matches!(
                (earlier, before, after),
                (_, "let" | "for", _) | ("let", "mut", _) | (_, "|", "|" | ",")
            ) =>
            {
                bound.insert(word);
            }
            _ if matches!((earlier, before, after), ("Ok" | "Err" | "Some", "(", ")")) && token(index + 2) == "=" => {
                bound.insert(word);
            }
            _ if matches!(after, ":" | "(" | "!" | "<") || (earlier, before) == (":", ":") || before == "$" => {
                other.insert(word);
            }
            _ if in_struct.last() == Some(&true) && matches!(before, "{" | ",") => drop(other.insert(word)),
            _ => {}
        }
    }
    let names: Vec<_> = bound.difference(&other).map(|&old| (old, new_name(old, rng))).collect();
    let (mut renamed, mut end) = (String::new(), 0);
    for (index, range) in ranges.iter().enumerate() {
        renamed += &text[end..range.start];
        end = range.end;
        let is_member = renamed.ends_with('.') && !renamed.ends_with("..");
        renamed += &names.iter().fold(token(index).to_owned(), |token, (old, new)| match token.ends_with(['"', '#']) {
            true => token
                .replace(&format!("{{{old}}}"), &format!("{{{new}}}"))
                .replace(&format!("{{{old}:"), &format!("{{{new}:")),
            false if token == *old && !is_member => new.clone(),
            false => token,
        });
    }
    renamed + &text[end..]
}

fn is_variable_name(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && syn::parse_str::<syn::Ident>(word).is_ok()
}

/// The old name in hexadecimal, so that it can be read back.
fn new_name(old: &str, rng: &mut Rng) -> String {
    format!("{}{MARK}{}{MARK}", rng.char('a'..='p'), old.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// Puts the old names back.
pub fn undo(code: &str) -> String {
    let mut restored = String::new();
    for (index, piece) in code.split(MARK).enumerate() {
        if index % 2 == 0 {
            restored += piece;
        } else {
            restored.pop();
            restored.extend(
                (0..piece.len()).step_by(2).map(|at| char::from(u8::from_str_radix(&piece[at..at + 2], 16).unwrap())),
            );
        }
    }
    restored
}
