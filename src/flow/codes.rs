//! Finds the numbers that may become an error's code, also where no request is seen to reach them.

use super::eval::{CodeUse, Effect, Scenario};
use super::survey::Survey;
use super::units::CODE_PREFIX;
use super::{Code, CodeSite, UnitId, guesses, text};
use crate::program::{ConstantId, FunctionId, Resolved};
use crate::protocol::CodeRange;
use crate::source::{FileId, Span};
use crate::syntax::{Outline, occurrences};
use crate::value::{Shape, Value};
use crate::workspace::{TargetKind, relative};

/// What a file is about, as far as its path and words tell.
#[derive(Clone, Copy)]
pub(super) struct FileSubject {
    is_other_protocol: bool,
    may_name_other_protocol: bool,
    mentions_mcp: bool,
}

impl Survey {
    pub fn add_code_use(&mut self, unit: UnitId, usage: &CodeUse) {
        let is_known = self.codes.get(&usage.written).is_some_and(|site| site.uses.contains(&usage.site));
        if is_known || (!usage.is_sdk_error && self.is_other_protocol(usage.written.file)) {
            return;
        }
        let messages = text::wordings(&self.evaluator.program, &usage.message);
        let site = self.code_site(unit, Code { number: usage.number, written: usage.written });
        site.uses.push(usage.site);
        site.descriptions.extend(messages.iter().map(|wording| wording.outline()));
    }

    pub fn find_unreached_codes(&mut self, unit: UnitId) {
        let krate = self.crates[unit.0].id;
        let words: Vec<&str> = self.crates[unit.0].sdks.iter().flat_map(|sdk| sdk.sdk.unusual_code_words()).collect();
        let has_code =
            |code: &crate::syntax::Code| says_unusual_code(code.text()) || words.iter().any(|word| code.mentions(word));
        let functions = self.program().functions_where(&[krate], has_code);
        self.following(functions.clone(), |this| {
            functions.into_iter().for_each(|id| this.find_codes_in_function(unit, id))
        });
        for id in self.program().krate(krate).adts.clone() {
            let adt = self.program().adt(id);
            let numbered = adt.syntax.variants.iter().enumerate().filter(|(_, variant)| variant.discriminant.is_some());
            for (index, variant) in numbered {
                if says_unusual_code(self.line_of(variant.span)) && self.is_mcp_code(unit, variant.span) {
                    let run = self.probe(unit, Scenario::Anything, |evaluator| {
                        evaluator
                            .item_value(Resolved::Variant(id, index), variant.span)
                            .flat_map(|alt| evaluator.as_number(alt))
                    });
                    self.add_table(unit, &run.value);
                }
            }
        }
        for id in self.program().krate(krate).constants.clone() {
            self.find_unused_constant(unit, id);
        }
    }

    fn find_codes_in_function(&mut self, unit: UnitId, id: FunctionId) {
        let syntax = self.program().function(id).syntax.clone();
        let run = self.probe_function(unit, id);
        for effect in &run.effects {
            if let Effect::Code(usage) = effect
                && (usage.is_sdk_error
                    || (self.is_mcp_code(unit, usage.written) && self.is_mcp_code(unit, syntax.span)))
            {
                self.add_code_use(unit, usage);
            }
        }
        if self.is_mcp_code(unit, syntax.span) && !guesses::is_range_bound(&syntax.name) {
            self.add_table(unit, &run.value);
        }
    }

    fn find_unused_constant(&mut self, unit: UnitId, id: ConstantId) {
        let syntax = self.program().constant(id).syntax.clone();
        if !says_unusual_code(syntax.code.text())
            || guesses::is_range_bound(&syntax.name)
            || !self.is_mcp_code(unit, syntax.value.span)
        {
            return;
        }
        let crates = self.dependents(unit);
        if !self.is_lone_export(unit, id) && self.program().count_mentions(&crates, syntax.name) == 1 {
            let run = self.probe(unit, Scenario::Anything, |evaluator| evaluator.constant(id));
            self.add_table(unit, &run.value);
        }
    }

    /// A library's users may only compare with such a constant. Beside others, it is part of a table of codes.
    fn is_lone_export(&self, unit: UnitId, id: ConstantId) -> bool {
        let program = &self.evaluator.program;
        let own = program.constant(id);
        let is_sibling = |&other: &ConstantId| {
            let constant = program.constant(other);
            other != id
                && constant.home.module == own.home.module
                && constant.syntax.is_public
                && constant.syntax.code.text().contains(CODE_PREFIX)
        };
        let is_exported = own.syntax.is_public && self.facts.unit(unit).target.kind == TargetKind::Lib;
        is_exported && !program.krate(self.crates[unit.0].id).constants.iter().any(is_sibling)
    }

    /// Takes the numbers in a value, or at the top of its tuples, for codes.
    fn add_table(&mut self, unit: UnitId, value: &Value) {
        for alt in value.iter() {
            match &alt.shape {
                &Shape::Int(number, written) if CodeRange::of(number).is_unusual() => {
                    self.code_site(unit, Code { number, written });
                }
                Shape::Record(record) if record.tag.is_wrapper() => {
                    record.fields.iter().for_each(|(_, part)| self.add_table(unit, part))
                }
                _ => {}
            }
        }
    }

    fn code_site(&mut self, unit: UnitId, code: Code) -> &mut CodeSite {
        let program = &self.evaluator.program;
        let functions = program.krate(self.crates[unit.0].id).functions.iter().map(|&id| program.function(id));
        let line = self.line_of(code.written).to_owned();
        self.codes.entry(code.written).or_insert_with(|| {
            let around = functions.filter(|function| function.syntax.span.contains(code.written));
            let descriptions = around.map(|function| function.syntax.name.to_string()).chain([line]).collect();
            CodeSite { unit, code, uses: Vec::new(), descriptions }
        })
    }

    fn line_of(&self, span: Span) -> &str {
        let file = self.evaluator.program.sources.file(span.file);
        file.line_text(file.line_number(span.lo as usize))
    }

    pub fn is_other_protocol(&self, id: FileId) -> bool {
        self.subject(id).is_other_protocol
    }

    fn subject(&self, id: FileId) -> FileSubject {
        let program = &self.evaluator.program;
        let file = program.sources.file(id);
        *self.subjects.borrow_mut().entry(id).or_insert_with(|| FileSubject {
            is_other_protocol: guesses::is_other_protocol(&relative(&file.path, &program.workspace.base), &file.text),
            may_name_other_protocol: guesses::may_name_other_protocol(&file.text),
            mentions_mcp: guesses::is_about_mcp("", &file.text),
        })
    }

    /// A crate with MCP code in it may speak other things too.
    fn is_mcp_code(&self, unit: UnitId, span: Span) -> bool {
        let program = &self.evaluator.program;
        let (file, subject) = (program.sources.file(span.file), self.subject(span.file));
        let package = self.facts.unit(unit).package.map(|id| program.workspace.package(id));
        let place = package.map(|it| format!("{}/{}", it.name, relative(&file.path, it.manifest.dir())));
        let items_around = || match subject.may_name_other_protocol {
            true => Outline::new(&file.text).items_around(span.lo as usize).join("/"),
            false => String::new(),
        };
        !subject.is_other_protocol
            && place
                .is_none_or(|place| self.is_sample(unit) || subject.mentions_mcp || guesses::is_about_mcp(&place, ""))
            && !guesses::is_other_protocol(&items_around(), program.sources.text(span))
    }
}

/// Whether the text has a number in JSON-RPC's own range that is not a standard code.
fn says_unusual_code(text: &str) -> bool {
    occurrences(text, CODE_PREFIX).any(|at| {
        let digits = text[at + 1..].chars().filter(|&c| c != '_').take_while(char::is_ascii_digit);
        digits.take(6).collect::<String>().parse::<i64>().is_ok_and(|number| CodeRange::of(-number).is_unusual())
    })
}
