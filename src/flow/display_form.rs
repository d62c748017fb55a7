//! Whether errors that are shown by `Debug` could be shown by `Display`, which decides if that fix is safe.

use super::eval::is_database_type;
use super::{DisplayForm, guesses};
use crate::program::{Head, Program};
use crate::source::Span;
use crate::value::{Alt, Origin, Tag, Value};

pub(super) fn display_form(program: &mut Program, errors: &Value, placeholder: Span) -> DisplayForm {
    let before = program.sources.text(Span { lo: 0, ..placeholder });
    // What a generic function or a macro may do with a value does not depend on the value.
    let is_generic = guesses::ends_in_generic_code(before);
    let form = |alt: &Alt| match alt.ty().head {
        Head::List | Head::Option | Head::Result | Head::Tuple => DisplayForm::Missing,
        // Its `Display` form is no fit reply either.
        head if is_database_type(head) || alt.origin == Origin::Database => DisplayForm::Likely,
        Head::Extern(krate, _) if matches!(krate.as_str(), "anyhow" | "eyre") => DisplayForm::Chain,
        Head::Extern(_, name) if name.ends_with("Error") => DisplayForm::Known,
        head @ Head::Adt(id) => {
            let attributes = &program.adt(id).syntax.attributes;
            let is_derived = ["Error", "Display"].iter().any(|name| attributes.has_word("derive", name));
            let has_impl = is_derived || program.trait_method(head, "Display", "fmt").is_some();
            if has_impl { DisplayForm::Known } else { DisplayForm::Missing }
        }
        _ if alt.tag() == Some(Tag::SdkError) => DisplayForm::Known,
        _ => {
            let source = alt.history.first_span().map_or("", |span| program.sources.text(span));
            if guesses::names_file_call(source) { DisplayForm::Known } else { DisplayForm::Likely }
        }
    };
    let weakest = errors.iter().map(form).reduce(DisplayForm::or).unwrap_or(DisplayForm::Missing);
    if is_generic { weakest.min(DisplayForm::Likely) } else { weakest }
}
