//! What a value looks like once serde has written it.

use crate::program::{Program, Tagging};
use crate::source::Name;
use crate::value::{Alt, Interest, Shape, Tag, Value};

pub type Entries = Vec<(Name, Value)>;

/// The keys and values of the JSON object that `alt` is written as. Empty if it is no object that we know.
pub fn entries(program: &Program, alt: &Alt) -> Entries {
    let Some(record) = alt.record() else { return Vec::new() };
    match record.tag {
        Tag::Variant(id, index) => {
            let adt = program.adt(id);
            let names = &adt.serde().variants[index];
            let mut all = Entries::with_capacity(names.fields.len());
            for (position, (field, key)) in names.fields.iter().enumerate() {
                match (record.field_near(*field, position), key) {
                    (Some(value), Some(key)) => all.push((*key, value.clone())),
                    (Some(value), None) => all.extend(present(value).iter().flat_map(|part| entries(program, part))),
                    (None, _) => {}
                }
            }
            match (adt.serde().tagging, &record.fields[..]) {
                (Tagging::Key(key), _) => all.push((key, Value::literal(names.name, record.span))),
                (Tagging::External, [(_, only)]) if matches!(names.name.as_str(), "error" | "result") => {
                    return vec![(names.name, only.clone())];
                }
                _ => {}
            }
            all
        }
        Tag::Json | Tag::SdkError | Tag::SdkResult | Tag::Extern(_) => record.fields.to_vec(),
        _ => Vec::new(),
    }
}

pub fn get<'e>(entries: &'e Entries, key: &str) -> Option<&'e Value> {
    entries.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
}

/// What is written for a value that is not `null`.
pub fn present(value: &Value) -> Value {
    value.flat_map(|alt| match alt.payload(Tag::Some) {
        Some(payload) => present(payload),
        None if alt.tag() == Some(Tag::None) => Value::Never,
        None => alt.clone().into(),
    })
}

pub fn is_response(entries: &Entries) -> bool {
    let has = |key| get(entries, key).is_some();
    (has("jsonrpc") || has("id")) && (has("error") || has("result"))
}

pub fn has_result(program: &Program, response: &Alt) -> bool {
    get(&entries(program, response), "result").is_some_and(|result| !present(result).is_empty())
}

/// The error objects of a response.
pub fn errors_in(program: &Program, entries: &Entries) -> Vec<Alt> {
    let is_error_object = |alt: &&Alt| match alt.unknown() {
        Some(_) => {
            alt.history.role.is_failure() || get(entries, "result").is_none_or(|result| present(result).is_empty())
        }
        None => {
            get(&self::entries(program, alt), "code").is_some()
                || (get(entries, "jsonrpc").is_some() && alt.record().is_some())
        }
    };
    let errors = entries.iter().filter(|(key, _)| *key == "error").map(|(_, value)| present(value));
    errors.flat_map(|value| value.iter().filter(is_error_object).cloned().collect::<Vec<_>>()).collect()
}

/// The responses in a value, through whatever wraps them on their way out: results, tuples, text, HTTP types.
pub fn responses(program: &Program, value: &Value) -> Vec<Alt> {
    fn gather(program: &Program, value: &Value, seen: &mut rustc_hash::FxHashSet<u64>, into: &mut Vec<Alt>) {
        for alt in value.iter().filter(|alt| may_hold_response(alt)) {
            if !seen.insert(alt.identity) {
                continue;
            }
            if is_response(&entries(program, alt)) {
                into.push(alt.clone());
                continue;
            }
            let (mut inner, mut has_any) = (Vec::new(), false);
            alt.for_each_part(|part| {
                gather(program, part, seen, &mut inner);
                has_any |= part.iter().any(may_hold_response);
            });
            alt.lacks_responses.set(!has_any);
            // Steps after the wrapping are on the wrapper.
            let is_sequel = |response: &Alt| {
                alt.history.first_span().is_some() && alt.history.first_span() == response.history.first_span()
            };
            into.extend(inner.iter().map(|response| {
                if is_sequel(response) { response.with_history(alt.history.clone()) } else { response.clone() }
            }));
        }
    }
    let mut found = Vec::new();
    gather(program, value, &mut Default::default(), &mut found);
    found
}

fn may_hold_response(alt: &Alt) -> bool {
    alt.interest >= Interest::Outcome && !alt.lacks_responses.get() && !matches!(alt.shape, Shape::Closure(_))
}
