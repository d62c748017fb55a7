//! Puts facts into the words and labels that several lints share.

use std::collections::BTreeMap;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use crate::finding::Label;
use crate::flow::{Analysis, Reply, ToolId};
use crate::protocol::Channel;
use crate::source::{Sources, Span, printable_line};
use crate::value::{Step, StepKind};

const NAMED_TOOLS: usize = 3;
const STEPS_AT_EACH_END: usize = 3;
const QUOTED_CHARS: usize = 80;

/// Groups items by key, in the order in which the keys first appear. No group is empty.
pub fn grouped<K: Hash + Eq, V>(items: impl Iterator<Item = (K, V)>) -> IndexMap<K, Vec<V>> {
    let mut groups: IndexMap<K, Vec<V>> = IndexMap::new();
    for (key, item) in items {
        groups.entry(key).or_default().push(item);
    }
    groups
}

/// The tools that send these replies, each once.
pub fn tools_of<'a>(replies: impl IntoIterator<Item = &'a Reply>) -> Vec<ToolId> {
    replies.into_iter().filter_map(|reply| reply.tool).collect::<IndexSet<_>>().into_iter().collect()
}

/// A noun phrase such as "tool `a`" or "tools `a`, `b`, `c` and 4 more".
pub fn name_tools(analysis: &Analysis, tools: &[ToolId]) -> String {
    let mut names: Vec<&str> = tools.iter().filter_map(|&id| Some(analysis.tool(id).name?.as_str())).collect();
    names.sort_unstable();
    names.dedup();
    let mut listed: Vec<String> =
        names.iter().take(NAMED_TOOLS).map(|name| format!("`{}`", printable_line(name))).collect();
    if names.len() > NAMED_TOOLS {
        listed.push(format!("{} more", names.len() - NAMED_TOOLS));
    }
    match listed.as_slice() {
        [] => "a tool".to_owned(),
        [only] => format!("tool {only}"),
        [most @ .., last] => format!("tools {} and {last}", most.join(", ")),
    }
}

/// `text` in quotes, on one line, and cut if it is long.
pub fn quote(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let shown: String = line.chars().take(QUOTED_CHARS).collect();
    let ellipsis = if shown.len() < line.len() { "…" } else { "" };
    format!("\"{}{ellipsis}\"", printable_line(&shown))
}

/// Who reads the text of a reply.
pub fn reader(channel: Channel) -> &'static str {
    match channel {
        Channel::ProtocolError => "the client",
        Channel::IsError | Channel::Success => "the model",
    }
}

/// Labels the way from the cause to the reply, leaving out the middle of a long way. Nested labels on one line are
/// hard to read, so `primary` hides the steps that it overlaps, and a step that says more hides one that says less.
pub fn way(sources: &Sources, reply: &Reply, primary: Span) -> Vec<Label> {
    let mut steps: Vec<(usize, &Step)> = reply.way.iter().enumerate().collect();
    steps.sort_by_key(|(_, step)| (step.kind != StepKind::Converted, step.kind != StepKind::Raised));
    let mut shown: BTreeMap<usize, Label> = BTreeMap::new();
    for (position, step) in steps.into_iter().filter(|(_, step)| step.span != Span::default()) {
        let Some(text) = step_text(step) else { continue };
        let mut taken = shown.values().map(|label| label.span).chain([primary]);
        if !taken.any(|span| collide(sources, span, step.span)) {
            shown.insert(position, Label::new(step.span, text));
        }
    }
    let middle = STEPS_AT_EACH_END..shown.len().saturating_sub(STEPS_AT_EACH_END);
    shown.into_values().enumerate().filter(|(index, _)| !middle.contains(index)).map(|(_, label)| label).collect()
}

/// Whether labels at these spans would underline the same text.
pub fn collide(sources: &Sources, a: Span, b: Span) -> bool {
    let (a, b) = (sources.shorten(a), sources.shorten(b));
    a.file == b.file && a.lo < b.hi && b.lo < a.hi
}

fn step_text(step: &Step) -> Option<&'static str> {
    match step.kind {
        StepKind::Raised => Some("the failure starts here"),
        StepKind::Exit | StepKind::LoopExit => Some("it is returned here"),
        StepKind::Handled => Some("it is handled here"),
        StepKind::Converted => Some("it becomes a JSON-RPC error here"),
        // Its span is a whole dispatcher, which would bury the other labels.
        StepKind::Dispatched => None,
    }
}
