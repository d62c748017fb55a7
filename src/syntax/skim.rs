//! Blanks out the parts of a file that its items can be parsed without: comments, function bodies and test modules.
//! That is most of its text, and few bodies are ever asked for.

use super::scan::{TokenKind, classify, tokens};

/// A longer body is worth a look at once, as it may be past one of the parser's limits.
const MAX_BODY_BYTES: usize = 64 << 10;

/// The text with spaces for those parts, so that offsets stay. `None` if it should be parsed as it is.
pub(super) fn skeleton(text: &str) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut depth, mut is_test) = (0, 0usize, false);
    // The depth at which a `fn` or a test's `mod` waits for its brace.
    let mut header = None;
    while let Some(token) = tokens(&text[at..]).next() {
        let start = at + token.start;
        at = start + token.text.len();
        match (token.kind, token.text) {
            (TokenKind::Comment, _) => bytes[start..at].fill(b' '),
            (_, "#") => is_test |= text[start..].starts_with("#[cfg(test)]"),
            (_, "fn") if text[at..].starts_with(' ') && !text[at..].trim_start().starts_with('(') => {
                (header, is_test) = (Some(depth), false)
            }
            (_, "mod") if is_test => header = Some(depth),
            (_, "{") if header == Some(depth) => {
                let end = block_end(text, start).filter(|end| is_test || end - start <= MAX_BODY_BYTES)?;
                // Otherwise it is a constant among generic arguments.
                if !text[end..].trim_start().starts_with(['>', ',']) {
                    bytes[at..end - 1].fill(b' ');
                    (header, is_test) = (None, false);
                }
                at = end;
            }
            (TokenKind::Open, bracket) => (depth, is_test) = (depth + 1, is_test && bracket != "{"),
            (TokenKind::Close, _) => {
                depth = depth.checked_sub(1)?;
                header = header.filter(|&waiting| waiting <= depth);
            }
            (_, ";" | ",") if header.is_none() => is_test = false,
            (_, ";") if header == Some(depth) => (header, is_test) = (None, false),
            _ => {}
        }
    }
    String::from_utf8(bytes).ok()
}

/// The offset just past the brace that closes the one at `open`.
fn block_end(text: &str, open: usize) -> Option<usize> {
    const MATTERS: [bool; 256] = {
        let mut table = [false; 256];
        (table[b'{' as usize], table[b'}' as usize], table[b'/' as usize]) = (true, true, true);
        (table[b'"' as usize], table[b'\'' as usize]) = (true, true);
        table
    };
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (open, 0usize);
    loop {
        let from = at;
        at += bytes[at..].iter().position(|&byte| MATTERS[usize::from(byte)])?;
        match bytes[at] {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at + 1),
            b'}' => depth -= 1,
            b'"' if let Some(before) = text[from..at].trim_end_matches('#').strip_suffix('r') => {
                at = from + before.len()
            }
            _ => {}
        }
        at += classify(&text[at..]).1;
    }
}

#[cfg(test)]
mod tests {
    use super::skeleton;

    fn kept(text: &str) -> String {
        let skeleton = skeleton(text).unwrap();
        assert_eq!(skeleton.len(), text.len());
        skeleton.split_whitespace().collect()
    }

    #[test]
    fn braces_in_literals_and_comments_do_not_end_a_body() {
        let text = r####"/// é
            fn a<'x>(b: [u8; 2]) { '}'; "\"}"; r#""}"#; br"\"; /* } */ // }
            'outer: loop {} } struct B { c: fn(u8) }"####;
        assert_eq!(kept(text), "fna<'x>(b:[u8;2]){}structB{c:fn(u8)}");
    }

    #[test]
    fn only_bodies_and_test_modules_go() {
        assert_eq!(kept("trait A { fn b(); } mod c { enum D { E } }"), "traitA{fnb();}modc{enumD{E}}");
        assert_eq!(kept("#[cfg(test)] use a; mod b { struct C; }"), "#[cfg(test)]usea;modb{structC;}");
        assert_eq!(kept("#[cfg(test)] mod a { struct B; } mod c { struct D; }"), "#[cfg(test)]moda{}modc{structD;}");
        assert_eq!(kept("fn a() -> B<{ 1 }> where C: D, { e }"), "fna()->B<{1}>whereC:D,{}");
    }

    #[test]
    fn an_open_body_is_left_to_the_parser() {
        assert_eq!(skeleton("fn a() { {"), None);
    }
}
