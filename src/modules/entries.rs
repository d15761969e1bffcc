//! What a module imports and exports, as read from its syntax tree.

use indexmap::IndexMap;
use loopscope_grammar::ast::{Export, Identifier, Import, ModuleRequest, Name, Program, StatementKind};

use crate::interpreter::DEFAULT_EXPORT;

#[derive(Default)]
pub(super) struct Entries {
    /// In source order. The other fields refer to them by index.
    pub requests: Vec<ModuleRequest>,
    /// By local name.
    pub imports: IndexMap<Name, Imported>,
    pub exports: IndexMap<Name, Exported>,
    /// The requests of `export * from`.
    pub stars: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Imported {
    pub request: usize,
    /// `None` for the whole namespace.
    pub name: Option<Identifier>,
}

pub(super) enum Exported {
    Local(Name),
    Indirect(Imported),
}

impl Entries {
    pub fn of(program: &Program) -> Entries {
        let mut entries = Entries::default();
        for statement in &program.body {
            match &statement.kind {
                StatementKind::Import(import) => entries.add_import(import),
                StatementKind::Export(export) => entries.add_export(export),
                _ => {}
            }
        }
        // Exporting an imported name is the same as exporting it straight from its module.
        for exported in entries.exports.values_mut() {
            if let Exported::Local(local) = exported
                && let Some(imported) = entries.imports.get(local)
            {
                *exported = Exported::Indirect(imported.clone());
            }
        }
        entries
    }

    fn add_request(&mut self, request: &ModuleRequest) -> usize {
        self.requests.push(request.clone());
        self.requests.len() - 1
    }

    fn add_import(&mut self, import: &Import) {
        let request = self.add_request(&import.request);
        for binding in &import.bindings {
            self.imports.insert(binding.local.name.clone(), Imported { request, name: binding.imported.clone() });
        }
    }

    fn add_export(&mut self, export: &Export) {
        match export {
            Export::Declaration(declaration) => declaration.for_each_declared_name(&mut |name, _| {
                self.exports.insert(name.clone(), Exported::Local(name.clone()));
            }),
            Export::DefaultDeclaration(_) | Export::DefaultExpression(_) => {
                let mut local = Name::new_static(DEFAULT_EXPORT);
                if let Export::DefaultDeclaration(declaration) = export {
                    declaration.for_each_declared_name(&mut |name, _| local = name.clone());
                }
                self.exports.insert("default".into(), Exported::Local(local));
            }
            Export::Named { specifiers, request } => {
                let request = request.as_ref().map(|request| self.add_request(request));
                for specifier in specifiers {
                    let exported = match request {
                        Some(request) => Exported::Indirect(Imported { request, name: Some(specifier.local.clone()) }),
                        None => Exported::Local(specifier.local.name.clone()),
                    };
                    self.exports.insert(specifier.exported.name.clone(), exported);
                }
            }
            Export::All { exported: Some(exported), request } => {
                let request = self.add_request(request);
                self.exports.insert(exported.name.clone(), Exported::Indirect(Imported { request, name: None }));
            }
            Export::All { exported: None, request } => {
                let request = self.add_request(request);
                self.stars.push(request);
            }
        }
    }
}
