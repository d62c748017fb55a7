//! What is assumed of external code that we know nothing more about.

use super::Evaluator;
use super::call::Call;
use crate::flow::{guesses, wire};
use crate::program::{Extern, Head, Ty};
use crate::sdk::Api;
use crate::source::Name;
use crate::syntax::{ExprKind, MacroCall, expand_builtin, parse_arguments};
use crate::value::{Alt, History, Interest, Origin, Piece, Shape, Tag, Unknown, Value};

#[rustfmt::skip]
const DATABASE_CRATES: &[&str] = &[
    "bb8_postgres", "clickhouse", "deadpool_postgres", "deadpool_redis", "deadpool_sqlite", "diesel", "diesel_async",
    "duckdb", "libsql", "mongodb", "mysql", "mysql_async", "neo4rs", "odbc_api", "oracle", "postgres", "r2d2", "redis",
    "rusqlite", "scylla", "sea_orm", "sqlx", "surrealdb", "tiberius", "tokio_postgres", "tokio_rusqlite", "turso",
];

const IO_CRATES: &[&str] =
    &["reqwest", "hyper", "ureq", "git2", "gix", "octocrab", "elasticsearch", "tonic", "bollard", "kube"];

const IO_OWNERS: &[&str] = &["fs", "File", "OpenOptions", "Command", "TcpStream", "UnixStream", "TcpListener", "net"];

const IO_FUNCTIONS: &[&str] = &["current_dir", "stdin", "read_to_string", "read_dir", "read_line", "canonicalize"];

pub(super) fn origin_in_crate(krate: &str) -> Option<Origin> {
    DATABASE_CRATES.contains(&krate).then_some(Origin::Database).or(IO_CRATES.contains(&krate).then_some(Origin::Io))
}

pub fn is_database_type(head: Head) -> bool {
    matches!(head, Head::Extern(krate, _) if DATABASE_CRATES.contains(&krate.as_str()))
}

/// Whether a failure of this origin is likely to have this error type.
pub(super) fn may_fail_with(error: Head, origin: Origin) -> bool {
    let Head::Extern(krate, _) = error else { return false };
    match origin {
        Origin::Database | Origin::CallersQuery => DATABASE_CRATES.contains(&krate.as_str()),
        Origin::Io => krate == "std",
        _ => false,
    }
}

/// Where what an external function gives comes from, going by its path.
pub(super) fn origin_of_function(item: Extern) -> Origin {
    let is_io = IO_OWNERS.contains(&item.owner.as_str()) || IO_FUNCTIONS.contains(&item.name.as_str());
    origin_in_crate(if item.krate.is_empty() { &item.owner } else { &item.krate })
        .or(is_io.then_some(Origin::Io))
        .unwrap_or_default()
}

/// Whether the caller wrote a query or a part of it, whatever the other parts come from.
fn has_callers_words(query: &Value) -> bool {
    let is_callers = |piece: &Piece| matches!(piece, Piece::Shown(part, _) if part.origin() == Origin::Argument);
    query.origin() == Origin::Argument
        || query.iter().any(|alt| matches!(&alt.shape, Shape::Text(pieces) if pieces.iter().any(is_callers)))
}

impl Evaluator {
    pub(super) fn unknown_method(&mut self, name: Name, call: Call) -> Value {
        let receiver = &call.arguments[0];
        // Builders on an error or a result, such as `with_data`, leave it what it is.
        let is_built = |alt: &Alt| matches!(alt.tag(), Some(Tag::SdkError | Tag::SdkResult | Tag::ToolBuilder));
        if receiver.iter().all(is_built)
            && (name.starts_with("with_") || receiver.iter().all(|alt| alt.tag() == Some(Tag::ToolBuilder)))
        {
            return receiver.clone();
        }
        let by_type = receiver.iter().find_map(|alt| match alt.ty().head {
            Head::Extern(krate, _) => origin_in_crate(&krate),
            _ => None,
        });
        let by_value = matches!(receiver.origin(), Origin::Database | Origin::CallersQuery | Origin::Unfollowed)
            .then(|| receiver.origin());
        let by_name = IO_FUNCTIONS.contains(&name.as_str()).then_some(Origin::Io);
        self.call_unknown(name, by_value.or(by_type).or(by_name).unwrap_or_default(), call)
    }

    /// External code may run the closures that it is given, write through `&mut`, and pass on what it gets.
    pub(super) fn call_unknown(&mut self, name: Name, known: Origin, call: Call) -> Value {
        self.note_handed_on(call.arguments, call.span);
        let runs_callers_query = guesses::takes_query(&name)
            && call
                .arguments
                .iter()
                .find(|value| {
                    !matches!(value.origin(), Origin::Database | Origin::Own)
                        || value.iter().any(|alt| alt.ty().head == Head::Text)
                })
                .is_some_and(has_callers_words);
        let origin = match known {
            Origin::Database if runs_callers_query => Origin::CallersQuery,
            Origin::Own => call.derived_origin(),
            _ => known,
        };
        let given = Value::unknown(Ty::default(), origin);
        let mut inner = Value::Never;
        for (index, argument) in call.arguments.iter().enumerate() {
            if argument.iter().any(|alt| matches!(alt.shape, Shape::Closure(_))) {
                inner = inner.or(self
                    .apply(argument, &[given.clone(), given.clone()], call.span)
                    .filter(|alt| alt.interest >= Interest::Outcome));
            } else if argument.interest() >= Interest::Outcome && !wire::responses(&self.program, argument).is_empty() {
                inner = inner.or(argument.clone());
            }
            if let Some(place) = call.places.get(index).filter(|place| matches!(place.kind, ExprKind::MutableBorrow(_)))
                && argument.iter().all(|alt| matches!(alt.shape, Shape::Text(_) | Shape::List(_) | Shape::Bool(_)))
            {
                self.assign(place, Value::unknown(argument[0].ty(), origin));
            }
        }
        // Such as a retry or a transaction, which gives back what its closure gives.
        if !inner.is_empty()
            && inner.iter().all(|alt| matches!(alt.tag(), Some(Tag::Ok | Tag::Err)))
            && name != "interact"
        {
            return inner.or(Value::unknown(Ty::default(), origin).wrapped(Tag::Ok));
        }
        let failure = (name.contains("serialize") && !name.contains("deserialize")).then_some(Origin::Machinery);
        let history = History::inherited(call.arguments.iter().flat_map(|value| value.iter()));
        let gives_text =
            origin == Origin::Io && matches!((name.as_str(), call.arguments.len()), ("text" | "read_to_string", 1));
        let ty = if gives_text { Ty::new(Head::Result, [Ty::of(Head::Text)]) } else { Ty::default() };
        Alt::new(Shape::Unknown(Unknown { ty, origin, failure, inner }), history).into()
    }

    fn macro_arguments(&mut self, call: &MacroCall, api: Api) -> Option<Vec<Value>> {
        if !matches!(api, Api::Bail) {
            return self.eval_all(&parse_arguments(&call.arguments)?);
        }
        let text = call.arguments.text();
        let comma = text.find(',')?;
        let code = parse_arguments(&call.arguments.slice(0..comma)).and_then(|code| self.eval_all(&code)?.pop());
        let message = expand_builtin("format", &call.arguments.slice(comma + 1..text.len()), call.span)?;
        Some(vec![code.unwrap_or_else(Value::opaque), self.eval(&message)])
    }

    pub(super) fn unknown_macro(&mut self, call: &MacroCall) -> Value {
        let item =
            Extern { krate: Name::default(), owner: "!".into(), name: call.path.last().copied().unwrap_or_default() };
        if let Some(api) = self.api(item)
            && let Some(arguments) = self.macro_arguments(call, api)
            && let Some(value) = self.sdk_function(item, Call::new(&arguments, call.span))
        {
            return value;
        }
        let is_query =
            call.path.len() > 1 && DATABASE_CRATES.contains(&call.path[0].as_str()) && item.name.starts_with("query");
        if is_query { Value::unknown(Ty::default(), Origin::Database) } else { Value::opaque() }
    }
}
