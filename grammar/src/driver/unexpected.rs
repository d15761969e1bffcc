//! Words the error for a token that the grammar has no place for, as V8 would.

use super::{Driver, automaton::Tables};
use crate::error::*;
use crate::lexer::Token;
use crate::token::TokenKind as T;
use crate::{Goal, ast::Span};

impl<D: Tables> Driver<'_, D> {
    #[cold]
    pub(super) fn unexpected(&mut self, token: Token) -> Failure {
        let mut error = self.missing_before(token).unwrap_or_else(|| self.describe(token));
        if matches!(token.kind, T::End | T::UnclosedComment) {
            error.kind = SyntaxErrorKind::UnexpectedEnd;
        } else if self.follows_await() && self.builder.at_top_level() && self.builder.options.goal != Goal::Module {
            error.kind = SyntaxErrorKind::ModuleSyntax;
        }
        error
    }

    /// Whether the previous token is an `await` outside any async function.
    pub(super) fn follows_await(&self) -> bool {
        self.previous.kind == T::Identifier
            && self.builder.text(self.previous.span) == "await"
            && !matches!(self.before_previous, T::Dot | T::QuestionDot)
    }

    /// The errors that blame what came before the token.
    fn missing_before(&mut self, token: Token) -> Option<Failure> {
        let message = if self.previous.kind == T::Super {
            MISPLACED_SUPER
        } else if self.follows_await() && self.builder.options.goal == Goal::Module {
            RESERVED_WORD
        } else if self.follows_await() && self.accepts(T::InsertedSemicolon) {
            "await is only valid in async functions and the top level bodies of modules"
        } else if token.kind == T::Arrow && self.accepts(T::Star) {
            MALFORMED_ARROW
        } else if self.before_previous == T::Const && self.previous.kind == T::Identifier {
            UNINITIALIZED_CONSTANT
        } else if self.accepts(T::Catch) && !self.at_statement() {
            return Some(invalid(token.span, "Missing catch or finally after try"));
        } else if self.accepts(T::TemplateTail) {
            "Missing } in template expression"
        } else if self.after_argument() {
            "missing ) after argument list"
        } else {
            return None;
        };
        Some(invalid(self.previous.span, message))
    }

    /// The parentheses of a call are those that follow an expression, and an expression can be followed by a dot.
    fn after_argument(&mut self) -> bool {
        let builder = self.builder;
        self.accepts(T::RightParenthesis)
            && self.accepts(T::Comma)
            && self.automaton.accepted_instead_of(|span| builder.text(span) == "(", T::Dot)
    }

    fn describe(&mut self, token: Token) -> Failure {
        let text = self.builder.text(token.span);
        let message = match token.kind {
            T::End => "Unexpected end of input",
            T::Number | T::BigInt => "Unexpected number",
            T::String => "Unexpected string",
            T::Template | T::TemplateHead => "Unexpected template string",
            T::Enum => RESERVED_WORD,
            T::EscapedKeyword => "Keyword must not contain escaped characters",
            T::Let => "Lexical declaration cannot appear in a single-statement context",
            T::Invalid | T::UnclosedComment => self.describe_invalid(token.span),
            T::Identifier | T::PrivateName => return invalid(token.span, format!("Unexpected identifier '{text}'")),
            _ => return unexpected_token(token.span, text),
        };
        invalid(token.span, message)
    }

    fn describe_invalid(&self, span: Span) -> &'static str {
        let text = self.builder.text(span);
        let is_number = text.starts_with(|first: char| first.is_ascii_digit() || first == '.');
        match text {
            _ if is_number && text.starts_with("0_") => "Numeric separator can not be used after leading 0.",
            _ if is_number && text.contains("__") => "Only one underscore is allowed as numeric separator",
            _ if is_number && text.ends_with('_') => {
                "Numeric separators are not allowed at the end of numeric literals"
            }
            _ if text.ends_with('\\') && self.builder.source[span.end as usize..].starts_with('u') => {
                "Invalid Unicode escape sequence"
            }
            _ => "Invalid or unexpected token",
        }
    }
}
