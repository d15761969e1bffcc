//! Builds imports and exports.

use rustc_hash::FxHashSet;

use super::Builder;
use crate::ast::*;
use crate::error::{Fallible, RESERVED_WORD, invalid};
use crate::lexer::keyword;

pub fn default_import(local: Identifier) -> ImportBinding {
    ImportBinding { imported: Some(Identifier { span: local.span, name: Name::new_static("default") }), local }
}

impl Builder<'_> {
    /// A string that names an import or an export.
    pub fn export_name(&self, span: Span) -> Fallible<Identifier> {
        let name = String::from_utf16(&self.string(span)?)
            .map_err(|_| invalid(span, "Invalid module export name: contains unpaired surrogate"))?;
        Ok(Identifier { span, name: name.into() })
    }

    pub fn module_request(&self, span: Span, list: Option<Vec<(Identifier, Utf16)>>) -> Fallible<Box<ModuleRequest>> {
        let specifier = String::from_utf16_lossy(&self.string(span)?);
        let (mut attributes, mut keys) = (Vec::new(), FxHashSet::default());
        for (key, value) in list.unwrap_or_default() {
            if !keys.insert(key.name.clone()) {
                return Err(invalid(key.span, format!("Import attribute has duplicate key '{}'", key.name)));
            }
            attributes.push((key.name.into(), String::from_utf16_lossy(&value)));
        }
        Ok(Box::new(ModuleRequest { span, specifier, attributes }))
    }

    /// Without `from`, each specifier refers to a variable, so it must be an identifier.
    pub fn named_exports(
        &self,
        specifiers: Vec<ExportSpecifier>,
        request: Option<Box<ModuleRequest>>,
    ) -> Fallible<Box<Export>> {
        for ExportSpecifier { local, .. } in specifiers.iter().filter(|_| request.is_none()) {
            if self.text(local.span).starts_with(['"', '\'']) {
                return Err(invalid(
                    local.span,
                    "String literal module export names must be followed by a 'from' clause",
                ));
            }
            if keyword(&local.name).is_some_and(|word| word.is_reserved_word()) {
                return Err(invalid(local.span, RESERVED_WORD));
            }
        }
        Ok(Box::new(Export::Named { specifiers, request: request.map(|request| *request) }))
    }
}
