//! JavaScript text in, syntax tree out.
//!
//! The `lexer` cuts the text into tokens. The `driver` settles what each one means where it stands, and feeds it to
//! the tables that LALRPOP generates from `javascript.lalrpop`. That grammar's actions call the `builder`, and
//! `early_errors` checks the finished tree.

pub mod ast;
mod builder;
mod driver;
mod early_errors;
mod error;
mod lexer;
mod literal;
mod outline;
mod pasted;
mod token;
pub mod visit;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    javascript
);

use ast::{Program, Span};
use builder::Builder;
use error::Fallible;
pub use error::{SyntaxError, SyntaxErrorKind};
use lalrpop_util::ParseError;
pub use outline::outline;
pub use pasted::explain_pasted_mark;
pub use token::TokenKind;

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
    /// Lets a script `await` outside any function, as a module may.
    pub allow_await: bool,
    pub allow_new_target: bool,
    pub allow_super_property: bool,
    pub allow_super_call: bool,
    /// Forbids `arguments`.
    pub in_field_initializer: bool,
    /// The private names in scope, each with its `#`.
    pub private_names: Vec<ast::Name>,
    /// UTF-8 cannot hold a lone surrogate, so the source spells U+D800 + n as U+10F800 + n.
    pub encoded_surrogates: bool,
    /// A lower limit than [`MAX_DEPTH`], for a caller with a small stack.
    pub max_depth: Option<usize>,
}

/// Parses a source text and checks its early errors, except those inside regular expressions.
pub fn parse(source: &str, options: &Options) -> Result<Program, SyntaxError> {
    read(&Builder::new(source, options)).map_err(|error| *error)
}

/// The tokens as the parser settled them. An inserted semicolon has an empty span.
pub fn tokens(source: &str, options: &Options) -> Result<Vec<(TokenKind, Span)>, SyntaxError> {
    let mut builder = Builder::new(source, options);
    builder.token_log = Some(Default::default());
    read(&builder).map_err(|error| *error)?;
    Ok(builder.token_log.unwrap_or_default().into_inner())
}

fn read(builder: &Builder) -> Fallible<Program> {
    let Ok(end) = u32::try_from(builder.source.len()) else {
        return Err(error::invalid(Span::default(), "A source text must be smaller than 4 GiB"));
    };
    // The driver has its own lexer, so the stream of tokens that LALRPOP asks for stays empty.
    let no_tokens = std::iter::empty::<(u32, TokenKind, u32)>();
    let body = javascript::ProgramParser::new().parse(builder, no_tokens).map_err(|error| match error {
        ParseError::User { error } => error,
        _ => unreachable!("the driver words every error itself"),
    })?;
    let program = builder.program(Span { start: 0, end }, body)?;
    early_errors::check(&program, builder.source, builder.options, &builder.sloppy_literals.borrow())?;
    Ok(program)
}
