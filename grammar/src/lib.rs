//! JavaScript text in, syntax tree out.

pub mod ast;
mod error;
pub mod visit;

pub use error::{SyntaxError, SyntaxErrorKind};

/// No tree is deeper than this, so code that recurses over one needs a bounded stack.
pub const MAX_DEPTH: usize = 4000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Script,
    Module,
    /// A CommonJS file: `return` and `new.target` are allowed.
    FunctionBody,
}

/// How to read a source text. Most fields describe the code around a direct `eval`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    pub strict: bool,
    pub allow_new_target: bool,
    pub allow_super_property: bool,
    pub allow_super_call: bool,
    /// Forbids `arguments`.
    pub in_field_initializer: bool,
    /// The private names in scope, each with its `#`.
    pub private_names: Vec<ast::Name>,
    /// UTF-8 cannot hold a lone surrogate, so the source spells U+D800 + n as U+10F800 + n.
    pub encoded_surrogates: bool,
}

pub fn parse(_source: &str, _options: &Options) -> Result<ast::Program, SyntaxError> {
    let message = "The parser is not built yet".into();
    Err(SyntaxError { message, span: ast::Span::default(), kind: SyntaxErrorKind::Invalid, hint: None })
}
