//! Guesses why a text does not parse, when it looks like something other than ES2025.

use super::{Driver, automaton::Tables};
use crate::error::Failure;
use crate::explain_pasted_mark;
use crate::lexer::{Token, is_line_terminator};
use crate::token::TokenKind as T;

const TYPESCRIPT: &str = "this looks like TypeScript, which is not supported: remove the types or compile it first";
const PHASES: &str = "`import defer` and `import source` are newer than ES2025, and are not supported";

impl<D: Tables> Driver<'_, D> {
    #[cold]
    pub(super) fn with_hint(&mut self, mut error: Failure, token: Token) -> Failure {
        // An error that lies further back comes from a rule that did match, so the token is not to blame.
        let blames_token = error.span == token.span || error.span == self.previous.span;
        error.hint = self.fence_hint();
        if error.hint.is_none() && blames_token {
            error.hint = self
                .character_hint(token)
                .or_else(|| self.syntax_hint(token).map(String::from))
                .or_else(|| self.bracket_hint(token));
        }
        error
    }

    /// A fence opens a template, so the error that it causes can be far away.
    fn fence_hint(&self) -> Option<String> {
        let mut lines = self.builder.source.lines().map(str::trim_start).zip(1..);
        let (fence, number) = lines.find(|(line, _)| line.starts_with("```"))?;
        Some(format!("on line {number}, {}", explain_pasted_mark(fence)?))
    }

    fn bracket_hint(&mut self, token: Token) -> Option<String> {
        let (depth, opener) = (token.kind == T::End).then(|| self.innermost_opener())?;
        let (_, span) =
            self.automaton.unreduced().find(|&(own, _)| own == depth && matches!(opener, "(" | "[" | "{"))?;
        let line = self.builder.source[..span.start as usize].matches('\n').count() + 1;
        Some(format!("the `{opener}` on line {line} is never closed; the missing bracket may belong to one inside it"))
    }

    /// For a character that a blog or a word processor has put in place of a plain one.
    fn character_hint(&self, token: Token) -> Option<String> {
        let rest = &self.builder.source[token.span.start as usize..];
        match rest.chars().next().filter(|_| token.kind == T::Invalid)? {
            '"' | '\'' => {
                let line = rest.split(is_line_terminator).next()?;
                line.matches(['”', '’']).find_map(explain_pasted_mark).map(String::from)
            }
            plain if plain.is_ascii() => None,
            odd => explain_pasted_mark(rest).map(String::from).or_else(|| {
                let code = u32::from(odd);
                Some(format!(
                    "`{odd}` (U+{code:04X}) is not part of JavaScript: if this line was pasted, type it again"
                ))
            }),
        }
    }

    fn syntax_hint(&mut self, token: Token) -> Option<&'static str> {
        let previous = self.builder.text(self.previous.span);
        Some(match (previous, self.builder.text(token.span)) {
            (_, "@") => "decorators are not part of ES2025, and are not supported",
            ("using", _) | ("await", "using") if token.kind.can_be_identifier() => {
                "`using` declarations are newer than ES2025, and are not supported: use `try` and `finally`"
            }
            (_, "defer" | "source") if self.before_previous == T::Import && self.previous.kind == T::Dot => PHASES,
            ("defer" | "source", _) if self.before_previous == T::Import => PHASES,
            _ if self.follows_await() => "`await` needs the function around it to be `async`",
            ("yield", _) if self.previous.kind == T::Identifier => {
                "`yield` needs the function around it to be a generator: `function*`"
            }
            (_, "<") if self.accepts(T::RegExp) => "this looks like JSX or HTML, which is not JavaScript",
            _ if self.looks_like_typescript(token) => TYPESCRIPT,
            _ => return None,
        })
    }

    fn looks_like_typescript(&mut self, token: Token) -> bool {
        let next = self.lexer.at(token.span.end).peek();
        match (self.builder.text(self.previous.span), self.builder.text(token.span)) {
            (_, "<" | "enum" | "as" | "satisfies" | "implements" | "interface") => true,
            ("export", "type" | "namespace" | "declare" | "abstract") | ("type", "{" | "*") => true,
            ("interface" | "type" | "namespace" | "declare" | "abstract", _) if token.kind.is_word() => true,
            ("public" | "private" | "protected" | "readonly" | "override", _) => {
                token.kind.can_be_identifier() || token.kind == T::PrivateName
            }
            // `user!.name`
            (_, "!") => self.previous.span.end == token.span.start && self.previous.kind != T::Number,
            // Type arguments read as comparisons until they end: `Map<K, V>()`, `Set<T>()` and `f<T[]>()`.
            (_, ">") => next.kind == T::LeftParenthesis,
            _ if self.builder.source[..self.previous.span.end as usize].ends_with(">()") => true,
            ("[", "]") => next.kind == T::Greater,
            (_, "?") => next.kind == T::Colon || self.accepts(T::Assign),
            // An annotation follows a variable, a field, a parameter or a parameter list.
            (previous, ":") if !next.after_line_break && next.kind != T::Number => {
                previous == ")" || self.accepts(T::Assign) || matches!(self.innermost_opener().1, "(" | "...")
            }
            _ => false,
        }
    }
}
