//! Finds the place through which all tool calls of a server pass, so that one edit there can mend them all.

use super::entries::{Declared, Handler};
use super::survey::Survey;
use super::{Entrance, Server, ServerId, UnitId, WrittenEntrance};
use crate::program::{Head, ImplDef, Member, ModuleId, Owner, Resolved, Scope, Ty};
use crate::sdk::InUse;
use crate::source::{Name, Span};
use crate::syntax::{Attribute, Expr, ExprKind, Function, Path, PatternKind, identifiers};
use crate::value::Shape;

impl Survey {
    /// The server whose `call_tool` one of the SDK's macros writes, with the type that it serves.
    pub fn find_generated_servers(&mut self, unit: UnitId) -> Vec<(Head, ServerId)> {
        let sdks = self.crates[unit.0].sdks.clone();
        let Some(sdk) = sdks.iter().find(|sdk| !sdk.sdk.rewrite_names.is_empty()) else { return Vec::new() };
        let krate = self.crates[unit.0].id;
        let mut found = Vec::new();
        for id in self.program().krate(krate).impls.clone() {
            let block = self.program().impl_def(id);
            let Some(entrance) = generated_entrance(&block) else { continue };
            let owner = self.program().impl_scope(id).self_ty;
            if !self.has_own_router(&owner, &entrance) {
                found.push((owner.head, self.add_server(sdk, block.module, entrance)));
            }
        }
        found
    }

    /// The macro also takes a router of the workspace's own, which may lack the methods that a rewrite calls.
    fn has_own_router(&mut self, server: &Ty, entrance: &Entrance) -> bool {
        let Entrance::Generated { router, .. } = entrance else { return false };
        let program = self.program();
        let written = router.map_or("tool_router", |router| program.sources.text(router));
        let name = identifiers(written).next_back().unwrap_or_default().into();
        let given = match program.member(server, name) {
            Some(Member::Function(id)) => program.signature(id, server, &[]).output.clone(),
            _ => Ty::default(),
        };
        [program.field_type(server, 0, name), given].iter().any(|ty| matches!(ty.head, Head::Adt(_)))
    }

    /// `routers` are the expressions on which it calls the SDK's router.
    pub fn add_written_server(&mut self, handler: &Handler, routers: &[Span]) -> Option<ServerId> {
        let sdk = handler.in_use().filter(|sdk| !sdk.sdk.rewrite_names.is_empty())?;
        let Shape::Function(Resolved::Function(id, _)) = handler.function.only()?.shape else { return None };
        let function = self.program().function(id);
        let body = self.program().body(&function)?;
        let is_async = !function.syntax.output.spelling().contains(&"Future".into());
        let body = if is_async { body } else { future_body(body)? };
        let ExprKind::Block(block) = &body.kind else { return None };
        let tail = block.tail.as_ref()?;
        let is_field = |text: &str| text.starts_with("self.") || text.starts_with("Self::");
        let sources = &self.evaluator.program.sources;
        let entrance = WrittenEntrance {
            body: body.span,
            tail: tail.extent(),
            is_tail_a_variable: matches!(&tail.kind, ExprKind::Return(Some(value)) if value.as_identifier().is_some()),
            router: routers
                .iter()
                .copied()
                .find(|&router| body.span.contains(router) && is_field(sources.text(router))),
            requested_name: requested_name(&function.syntax),
        };
        let is_in_file = function.syntax.body.as_ref()?.code.depth() == 0;
        is_in_file.then(|| self.add_server(&sdk, function.home.module, Entrance::Written(entrance)))
    }

    /// That of the tool's own type; for a tool outside any server's impl, the only one near it.
    pub fn generated_server(&self, tool: &Declared, generated: &[(UnitId, Head, ServerId)]) -> Option<ServerId> {
        let Handler { unit, owner, .. } = tool.handler;
        let mut near = generated.iter().filter(|it| it.0 == unit);
        let only = || near.next().filter(|_| near.next().is_none() && !self.has_tool_router(tool));
        generated.iter().find(|it| it.1 == owner && owner != Head::Unknown).or_else(only).map(|it| it.2)
    }

    fn has_tool_router(&self, tool: &Declared) -> bool {
        let program = &self.evaluator.program;
        let Some(Shape::Function(Resolved::Function(id, _))) = tool.handler.function.only().map(|alt| &alt.shape)
        else {
            return false;
        };
        matches!(program.function(*id).home.owner, Owner::Impl(id) if program.impl_def(id).syntax.attributes.find("tool_router").is_some())
    }

    fn add_server(&mut self, sdk: &InUse, module: ModuleId, entrance: Entrance) -> ServerId {
        let mut meaning =
            |name: &str| match self.program().resolve_value(&Scope::of_module(module), &Path::new(&[name])) {
                Resolved::Extern(item) => Some(item),
                _ => None,
            };
        let imported = sdk.sdk.rewrite_names.iter().filter_map(|&name| {
            meaning(name).filter(|item| sdk.sdk.packages.contains(&item.krate.as_str())).map(|item| (item.name, name))
        });
        let imported = imported.collect();
        let is_result_shadowed = self.program().is_declared(module, "Result".into());
        let globs = self.program().glob_imports(module);
        self.facts.servers.push(Server { sdk: sdk.clone(), entrance, imported, globs, is_result_shadowed });
        ServerId(self.facts.servers.len() - 1)
    }
}

fn generated_entrance(block: &ImplDef) -> Option<Entrance> {
    let (attributes, span) = (&block.syntax.attributes, block.syntax.span);
    let option = |attribute: &Attribute, key| attribute.value(key).map(|code| code.span());
    let word = |attribute: &Attribute, word| attribute.entries().into_iter().find(|entry| entry.text() == word);
    let is_handler =
        block.trait_name().is_some_and(|name| name == "ServerHandler") && block.member("call_tool").is_none();
    let attribute = match is_handler {
        true => {
            attributes.find("tool_handler").or(attributes.find("tool").filter(|_| block.syntax.generics.is_empty()))?
        }
        false => attributes.find("tool_router")?,
    };
    if attribute.arguments.depth() > 0 {
        return None;
    }
    let router = option(attribute, "router");
    Some(match is_handler {
        true => {
            let has_other_options =
                attribute.entries().len() > usize::from(router.is_some() || word(attribute, "tool_box").is_some());
            Entrance::Generated { block: span, attribute: attribute.span, router, has_other_options }
        }
        false => Entrance::Implied {
            block: span,
            attribute: attribute.span,
            flag: word(attribute, "server_handler")?.span(),
            router,
        },
    })
}

/// The block in `{ async move { .. } }`.
fn future_body(body: &Expr) -> Option<&Expr> {
    let ExprKind::Block(block) = &body.kind else { return None };
    let ExprKind::Return(Some(value)) = &block.tail.as_ref().filter(|_| block.statements.is_empty())?.kind else {
        return None;
    };
    if let ExprKind::Async(inner) = &value.kind { Some(inner) } else { None }
}

/// The place that holds the tool's name when the function starts.
fn requested_name(function: &Function) -> Option<Name> {
    let request = &function.parameters.get(1)?.pattern;
    match &request.kind {
        PatternKind::Record(_, fields) => fields.iter().find(|(field, _)| *field == "name")?.1.as_binding(),
        _ => {
            let place = format!("{}.name", request.as_binding()?);
            let is_renamed = function.body.as_ref()?.code.text().contains(&format!("{place} = "));
            (!is_renamed).then(|| place.as_str().into())
        }
    }
}
