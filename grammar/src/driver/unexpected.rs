//! Words the error for a token that the grammar has no place for, as V8 would.

use super::{Driver, automaton::Tables};
use crate::error::*;
use crate::lexer::Token;
use crate::token::TokenKind as T;
use crate::{Goal, ast::Span};

impl<'s, D: Tables> Driver<'s, D> {
    #[cold]
    pub(super) fn unexpected(&mut self, token: Token) -> Failure {
        let mut error = self.blame_earlier_code(token).unwrap_or_else(|| self.describe(token));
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
    fn blame_earlier_code(&mut self, token: Token) -> Option<Failure> {
        let (previous, before_previous) = (self.previous, self.before_previous);
        let previous_text = self.builder.text(previous.span);
        let (opener_depth, opener) = self.innermost_opener();
        let message = match (previous.kind, token.kind) {
            (T::Super, _) => MISPLACED_SUPER,
            (T::Import, T::LeftParenthesis) if before_previous == T::New => "Cannot use new with import",
            (T::LeftParenthesis, T::RightParenthesis) if before_previous == T::Import => {
                "import() requires a specifier"
            }
            (T::Dot, T::PrivateName) if before_previous == T::Super => "Unexpected private field",
            (T::Identifier, _) if before_previous == T::Const => UNINITIALIZED_CONSTANT,
            // Only a declaration's pattern could be followed by `=` or `;` and not be called.
            (T::RightBracket | T::RightBrace, _)
                if self.accepts(T::Assign) && self.accepts(T::Semicolon) && !self.accepts(T::LeftParenthesis) =>
            {
                UNINITIALIZED_PATTERN
            }
            (T::PrivateName, _) if !self.accepts(T::Assign) => {
                return Some(unexpected_identifier(previous.span, previous_text));
            }
            (T::ReservedName, T::Comma | T::RightBrace | T::Assign) if self.accepts(T::Colon) => {
                return Some(unexpected_token(previous.span, previous_text));
            }
            (T::ReservedName, _) if self.accepts(T::As) => RESERVED_WORD,
            _ if self.follows_await() && self.builder.options.goal == Goal::Module => RESERVED_WORD,
            _ if self.follows_await() && self.accepts(T::InsertedSemicolon) => {
                "await is only valid in async functions and the top level bodies of modules"
            }
            (T::Ellipsis, _) => return None,
            (_, T::Comma) if opener == "..." && self.accepts(T::RightParenthesis) => MISPLACED_REST_PARAMETER,
            (_, T::Comma) if opener == "..." => MISPLACED_REST_ELEMENT,
            (_, T::Assign) if opener == "..." && self.accepts(T::RightParenthesis) => REST_WITH_DEFAULT,
            (_, T::Assign) if opener == "..." => BAD_DESTRUCTURING_TARGET,
            (_, T::Arrow) if self.accepts(T::Question) => MALFORMED_ARROW,
            (_, T::QuestionDot) if self.accepts(T::Question) => "Invalid optional chain from new expression",
            _ if self.accepts(T::Catch) && !self.at_statement() => {
                return Some(invalid(token.span, "Missing catch or finally after try"));
            }
            _ if self.accepts(T::TemplateTail) => "Missing } in template expression",
            // A call's parenthesis is one that follows an expression, where a dot could have stood.
            _ if opener == "("
                && self.automaton.accepted_at(opener_depth, T::Dot)
                && self.automaton.accepts_in_turn(&[T::Comma, T::RightParenthesis]) =>
            {
                "missing ) after argument list"
            }
            _ => return None,
        };
        Some(invalid(previous.span, message))
    }

    /// The latest bracket that is still open, or the `...` of a rest element that is still being read.
    pub(super) fn innermost_opener(&mut self) -> (usize, &'s str) {
        let ends_list = !self.accepts(T::Comma);
        // A pair of brackets stays unreduced until a token arrives that may follow it.
        let mut closed = 0;
        for (depth, span) in self.automaton.unreduced() {
            match self.builder.text(span) {
                ")" | "]" | "}" => closed += 1,
                "(" | "[" | "{" if closed > 0 => closed -= 1,
                opener @ ("(" | "[" | "{") => return (depth, opener),
                "..." if ends_list && closed == 0 => return (depth, "..."),
                _ => {}
            }
        }
        (0, "")
    }

    fn describe(&mut self, token: Token) -> Failure {
        let text = self.builder.text(token.span);
        let message = match token.kind {
            T::End => "Unexpected end of input",
            T::Number | T::BigInt => "Unexpected number",
            T::String => "Unexpected string",
            T::Template | T::TemplateHead => "Unexpected template string",
            T::Enum | T::Await => RESERVED_WORD,
            T::EscapedKeyword => "Keyword must not contain escaped characters",
            T::Let => "Lexical declaration cannot appear in a single-statement context",
            T::Invalid | T::UnclosedComment => self.describe_invalid(token.span),
            // V8 has tokens of their own for these words.
            T::Identifier if text == "await" => RESERVED_WORD,
            T::Identifier if matches!(text, "async" | "get" | "set" | "of" | "using" | "accessor") => {
                return unexpected_token(token.span, text);
            }
            T::Identifier | T::PrivateName => return unexpected_identifier(token.span, text),
            T::Less if self.builder.source[token.span.end as usize..].starts_with("!--") => {
                "HTML comments are not allowed in modules"
            }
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
