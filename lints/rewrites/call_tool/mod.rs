//! One conversion in an rmcp server's `call_tool`, which turns the failures of all its tools into results.

mod plan;
mod rmcp_code;

use std::rc::Rc;

use super::layout::Page;
use crate::finding::Suggestion;
use crate::flow::{Analysis, Entrance, Occasion, Part, Reply, Server, ServerId, ToolId, WrittenEntrance, denies_tool};
use crate::protocol::Channel;
use crate::source::Name;
use plan::{Plan, UnknownTools};
use rmcp_code::RmcpCode;

pub struct Conversion {
    plan: Plan,
    suggestion: Option<Rc<Suggestion>>,
}

/// One for each server.
pub fn conversions(analysis: &Analysis) -> Vec<Conversion> {
    let names: Rc<[Option<Name>]> = analysis.tools.iter().map(|tool| tool.name).collect();
    let mut replies = vec![Vec::new(); analysis.servers.len()];
    for reply in analysis.replies.iter().filter(|reply| reply.channel == Channel::ProtocolError) {
        reply.server.into_iter().for_each(|ServerId(index)| replies[index].push(reply));
    }
    let convert = |(server, replies): (&Server, Vec<&Reply>)| {
        let place = match &server.entrance {
            Entrance::Generated { block, .. } | Entrance::Implied { block, .. } => *block,
            Entrance::Written(written) => written.body,
        };
        let plan = Plan {
            server: server.clone(),
            page: Page::of(&analysis.sources, place),
            unknown: unknown_tools(server, &replies),
        };
        let (again, names) = (plan.clone(), names.clone());
        let sparing = move |tools: &[ToolId]| {
            again.suggestion(&tools.iter().map(|tool| names[tool.0]).collect::<Option<Vec<_>>>()?)
        };
        let suggestion = plan.suggestion(&[]).map(|it| Rc::new(Suggestion { sparing: Some(Rc::new(sparing)), ..it }));
        Conversion { plan, suggestion }
    };
    analysis.servers.iter().zip(replies).map(convert).collect()
}

impl Conversion {
    /// The suggestion, if it would turn `reply` into a result.
    pub fn mending(&self, reply: &Reply) -> Option<Rc<Suggestion>> {
        let passes = match &self.plan.server.entrance {
            Entrance::Written(written) => {
                passes_tail(written, reply) && (reply.is_routed || self.plan.unknown != UnknownTools::ByRouter)
            }
            _ => true,
        };
        self.suggestion.clone().filter(|_| passes)
    }
}

fn passes_tail(written: &WrittenEntrance, reply: &Reply) -> bool {
    reply.way.iter().rfind(|step| step.kind.is_exit()).is_some_and(|exit| written.tail.contains(exit.span))
}

fn unknown_tools(server: &Server, replies: &[&Reply]) -> UnknownTools {
    let Entrance::Written(written) = &server.entrance else {
        // In 0.1 only a field of the tool box knows the names.
        let has_route = RmcpCode(server).is_since((0, 2, 0));
        return if has_route { UnknownTools::ByRouter } else { UnknownTools::ByMessage("tool not found".into()) };
    };
    let is_refusal = |reply: &&&Reply| matches!(reply.occasion, Occasion::UnknownTool | Occasion::RefusedTool);
    let opening = |reply: &&Reply| match reply.wordings.as_slice() {
        [only] if let Some(Part::Literal(text, _)) = only.parts.first() => {
            Some(Name::from(text.trim_end_matches(|c: char| !c.is_alphanumeric()))).filter(|text| denies_tool(text))
        }
        _ => None,
    };
    let refusals = replies.iter().filter(is_refusal).filter(|reply| passes_tail(written, reply));
    let has_answer = refusals.clone().any(|reply| reply.occasion == Occasion::UnknownTool);
    let openings: Vec<_> =
        refusals.filter(|reply| !has_answer || reply.occasion == Occasion::UnknownTool).map(opening).collect();
    let by_message = match openings.as_slice() {
        [] => UnknownTools::Apart,
        [Some(first), rest @ ..] if rest.iter().all(|other| *other == Some(*first)) => UnknownTools::ByMessage(*first),
        _ => UnknownTools::Undecided,
    };
    let is_all_routed = replies.iter().all(|reply| reply.is_routed || reply.tool.is_none());
    let can_ask = written.router.is_some() && written.requested_name.is_some();
    if can_ask && (is_all_routed || by_message == UnknownTools::Undecided) {
        UnknownTools::ByRouter
    } else {
        by_message
    }
}
