//! Guesses why a text does not parse, when it looks like something other than ES2025.

use super::{Driver, automaton::Tables};
use crate::error::Failure;
use crate::lexer::Token;
use crate::token::TokenKind as T;

const TYPESCRIPT: &str = "this looks like TypeScript, which is not supported: remove the types or compile it first";

impl<D: Tables> Driver<'_, D> {
    #[cold]
    pub(super) fn with_hint(&mut self, mut error: Failure, token: Token) -> Failure {
        // An error that lies further back comes from a rule that did match, so the token is not to blame.
        let blames_token = error.span == token.span || error.span == self.previous.span;
        error.hint = self.markdown_hint().or_else(|| self.hint(token).filter(|_| blames_token)).map(String::from);
        error
    }

    fn markdown_hint(&self) -> Option<&'static str> {
        let fenced = self.builder.source.lines().any(|line| line.trim_start().starts_with("```"));
        fenced.then_some("a line starts with ```, a Markdown fence: keep only the code between the fences")
    }

    fn hint(&mut self, token: Token) -> Option<&'static str> {
        let previous = self.builder.text(self.previous.span);
        let is_name = token.kind.can_be_identifier() || token.kind == T::PrivateName;
        Some(match (previous, self.builder.text(token.span)) {
            (_, "“" | "”" | "‘" | "’") => "this is a curly quote: JavaScript needs a straight one, ' or \"",
            (_, "@") => "decorators are not part of ES2025, and are not supported",
            ("using", _) | ("await", "using") if is_name => {
                "`using` declarations are newer than ES2025, and are not supported: use `try` and `finally`"
            }
            (_, "defer" | "source") if self.before_previous == T::Import && self.previous.kind == T::Dot => PHASES,
            ("defer" | "source", _) if self.before_previous == T::Import => PHASES,
            _ if self.follows_await() => "`await` needs the function around it to be `async`",
            ("yield", _) if self.previous.kind == T::Identifier => {
                "`yield` needs the function around it to be a generator: `function*`"
            }
            (_, "<") if self.accepts(T::RegExp) => "this looks like JSX or HTML, which is not JavaScript",
            (_, "<" | "enum" | "as" | "satisfies" | "implements" | "interface") => TYPESCRIPT,
            ("interface" | "type" | "namespace" | "declare" | "abstract", _) if token.kind.is_word() => TYPESCRIPT,
            ("public" | "private" | "protected" | "readonly" | "override", _) if is_name => TYPESCRIPT,
            (_, ":" | "?") if self.could_take_type_annotation() => TYPESCRIPT,
            _ => return None,
        })
    }

    /// After a variable, a parameter, a field or a parameter list.
    fn could_take_type_annotation(&mut self) -> bool {
        match self.previous.kind {
            T::RightParenthesis => self.accepts(T::BlockBrace) || self.accepts(T::Arrow),
            _ => self.accepts(T::Assign),
        }
    }
}

const PHASES: &str = "`import defer` and `import source` are newer than ES2025, and are not supported";
