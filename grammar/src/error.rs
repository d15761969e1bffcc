//! What goes wrong in a source text, in V8's words.

use std::fmt;

use crate::ast::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
    pub kind: SyntaxErrorKind,
    /// The likely cause, when the text looks like something other than ES2025.
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    Invalid,
    /// More text could make the source valid.
    UnexpectedEnd,
    /// The source may be valid as a module.
    ModuleSyntax,
    /// The source nests deeper than [`MAX_DEPTH`](crate::MAX_DEPTH).
    TooDeep,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// Boxed, so that every `Result` in the parser stays small.
pub(crate) type Failure = Box<SyntaxError>;
pub(crate) type Fallible<T> = Result<T, Failure>;

#[cold]
pub(crate) fn invalid(span: Span, message: impl Into<String>) -> Failure {
    failure(SyntaxErrorKind::Invalid, span, message)
}

#[cold]
pub(crate) fn failure(kind: SyntaxErrorKind, span: Span, message: impl Into<String>) -> Failure {
    Box::new(SyntaxError { message: message.into(), span, kind, hint: None })
}

pub(crate) fn too_deep(span: Span, max_depth: usize) -> Failure {
    failure(SyntaxErrorKind::TooDeep, span, format!("the code is nested more than {max_depth} levels deep"))
}

pub(crate) fn unexpected_identifier(span: Span, text: &str) -> Failure {
    invalid(span, format!("Unexpected identifier '{text}'"))
}

pub(crate) fn unexpected_token(span: Span, text: &str) -> Failure {
    invalid(span, format!("Unexpected token '{text}'"))
}

// The messages that more than one stage reports.
pub(crate) const BAD_ASSIGNMENT_TARGET: &str = "Invalid left-hand side in assignment";
pub(crate) const BAD_DESTRUCTURING_TARGET: &str = "Invalid destructuring assignment target";
pub(crate) const BAD_LOOP_TARGET: &str = "Invalid left-hand side in for-loop";
pub(crate) const MALFORMED_ARROW: &str = "Malformed arrow function parameter list";
pub(crate) const MISPLACED_REST_ELEMENT: &str = "Rest element must be last element";
pub(crate) const MISPLACED_REST_PARAMETER: &str = "Rest parameter must be last formal parameter";
pub(crate) const MISPLACED_SUPER: &str = "'super' keyword unexpected here";
pub(crate) const RESERVED_WORD: &str = "Unexpected reserved word";
pub(crate) const REST_WITH_DEFAULT: &str = "Rest parameter may not have a default initializer";
pub(crate) const UNINITIALIZED_CONSTANT: &str = "Missing initializer in const declaration";
pub(crate) const UNINITIALIZED_PATTERN: &str = "Missing initializer in destructuring declaration";

pub(crate) fn bad_update_target(prefix: bool) -> &'static str {
    if prefix {
        "Invalid left-hand side expression in prefix operation"
    } else {
        "Invalid left-hand side expression in postfix operation"
    }
}
