//! The early errors of a module's exports.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::ast::{StatementKind as S, *};

impl<'a> Checker<'a> {
    pub(super) fn check_module(&mut self, items: &'a [Statement]) {
        self.check_block_items(items);
        let mut exported = FxHashSet::default();
        for item in items {
            let S::Export(export) = &item.kind else { continue };
            for_each_exported_name(export, self.keyword_span(item.span), &mut |name, span| {
                if !exported.insert(name) {
                    self.refuse(span, format!("Duplicate export of '{name}'"));
                }
            });
            if let Export::Named { specifiers, request: None } = &**export {
                for ExportSpecifier { local, .. } in specifiers {
                    if !self.scopes.declares(&local.name) {
                        self.refuse(local.span, format!("Export '{}' is not defined in module", local.name));
                    }
                }
            }
        }
    }
}

fn for_each_exported_name<'a>(export: &'a Export, keyword: Span, report: &mut impl FnMut(&'a str, Span)) {
    let report_identifier = |identifier: &'a Identifier| report(&identifier.name, identifier.span);
    match export {
        Export::DefaultDeclaration(_) | Export::DefaultExpression(_) => report("default", keyword),
        Export::Named { specifiers, .. } => specifiers.iter().map(|each| &each.exported).for_each(report_identifier),
        Export::All { exported, .. } => exported.iter().for_each(report_identifier),
        Export::Declaration(declaration) => declaration.for_each_declared_name(&mut |name, span| report(name, span)),
    }
}
