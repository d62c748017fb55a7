//! For the lints on what client-visible text gives away.

use rustc_hash::FxHashSet;

use super::describe;
use crate::finding::{Finding, Help, Label, Lint};
use crate::flow::{Analysis, DisplayForm, Exposed, Reply};
use crate::source::Span;

/// One placeholder or call, and the replies whose text it fills.
pub struct Leak<'a> {
    pub kind: Exposed,
    pub span: Span,
    replies: Vec<&'a Reply>,
}

/// A place that exposes several things is listed once, with the most specific.
pub fn all(analysis: &Analysis) -> impl Iterator<Item = Leak<'_>> {
    let exposures =
        analysis.replies.iter().flat_map(|reply| reply.exposures.iter().map(move |it| (it.span, (it.kind, reply))));
    describe::grouped(exposures).into_iter().filter_map(|(span, exposures)| {
        let kind = exposures.iter().map(|&(kind, _)| kind).min_by_key(|&kind| precedence(kind))?;
        let replies = exposures.into_iter().filter(|&(other, _)| other == kind).map(|(_, reply)| reply).collect();
        Some(Leak { kind, span, replies })
    })
}

fn precedence(kind: Exposed) -> u8 {
    match kind {
        Exposed::DebugOfError => 0,
        Exposed::Secret => 1,
        Exposed::Backtrace => 2,
        Exposed::DatabaseError => 3,
        Exposed::ServerPath => 4,
    }
}

/// How a lint words a leak.
pub struct Words {
    /// The subject of "… is sent to the client".
    pub sent: &'static str,
    /// The object of "the model sees …".
    pub seen: &'static str,
    pub advice: &'static str,
}

impl Leak<'_> {
    /// What holds for each value that gets here.
    pub fn display_form(&self) -> DisplayForm {
        let here = self.replies.iter().flat_map(|reply| &reply.exposures).filter(|exposure| exposure.span == self.span);
        here.map(|exposure| exposure.display).reduce(DisplayForm::or).unwrap_or(DisplayForm::Missing)
    }

    pub fn finding(&self, lint: &'static Lint, analysis: &Analysis, words: &Words) -> Finding {
        let reply = self.replies[0];
        let tools = describe::tools_of(self.replies.iter().copied());
        let message = match tools.as_slice() {
            [] => format!("{} is sent to the client", words.sent),
            tools => format!("{} is sent by {}", words.sent, describe::name_tools(analysis, tools)),
        };
        let label = format!("{} sees {}", describe::reader(reply.channel), words.seen);
        let finding = Finding {
            help: Some(Help::advice(words.advice)),
            tools,
            ..Finding::new(lint, reply.unit, message, Label::new(self.span, label))
        };
        let mut finding = describe::with_ways(finding, &analysis.sources, self.replies.iter().copied());
        // A reply stands for several failures, and its way may start at one which leaks nothing.
        let here =
            |reply: &&Reply| reply.exposures.iter().find(|it| it.span == self.span && it.kind == self.kind)?.source;
        if let Some(source) = here(&reply) {
            if reply.way.first().is_some_and(|step| step.span != source) {
                let own = (!source.contains(self.span)).then(|| Label::new(source, describe::START));
                finding.further.extend(std::mem::replace(&mut finding.way, own.into_iter().collect()));
            }
            let sources: FxHashSet<Span> = self.replies.iter().filter_map(here).collect();
            finding.further.retain(|label| label.text != describe::START || sources.contains(&label.span));
        }
        finding
    }
}
