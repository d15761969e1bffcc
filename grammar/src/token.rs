//! The kinds of token, with the patterns from which logos builds a scanner.

use logos::{Lexer, Logos};

use crate::lexer::is_line_terminator;

/// The order matters: the reserved words, the contextual keywords and `Identifier` are consecutive ranges.
#[rustfmt::skip]
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[logos(extras = bool)] // Whether a line break was skipped.
#[logos(skip r"[ \t\x0B\x0C\u{FEFF}\p{Zs}]+")]
#[logos(skip(r"[\n\r\u{2028}\u{2029}][ \t]*", note_line_break))]
#[logos(skip(r"//[^\n\r\u{2028}\u{2029}]*", allow_greedy = true))]
#[logos(skip(r"/\*", skip_block_comment))]
#[logos(subpattern digits = r"[0-9](_?[0-9])*")]
#[logos(subpattern integer = r"0|[1-9](_?[0-9])*")]
#[logos(subpattern exponent = r"[eE][+-]?(?&digits)")]
#[logos(subpattern prefixed = r"0[xX][0-9a-fA-F](_?[0-9a-fA-F])*|0[oO][0-7](_?[0-7])*|0[bB][01](_?[01])*")]
pub enum TokenKind {
    #[token("{")] LeftBrace,
    #[token("}")] RightBrace,
    #[token("(")] LeftParenthesis,
    #[token(")")] RightParenthesis,
    #[token("[")] LeftBracket,
    #[token("]")] RightBracket,
    #[token(".")] Dot,
    #[token("...")] Ellipsis,
    #[token(";")] Semicolon,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token("?")] Question,
    #[token("?.")] QuestionDot,
    #[token("=>")] Arrow,
    #[token("<")] Less,
    #[token(">")] Greater,
    #[token("<=")] LessOrEqual,
    #[token(">=")] GreaterOrEqual,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("===")] StrictEqual,
    #[token("!==")] StrictNotEqual,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("**")] StarStar,
    #[token("++")] Increment,
    #[token("--")] Decrement,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token(">>>")] ShiftRightUnsigned,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    #[token("&&")] And,
    #[token("||")] Or,
    #[token("??")] Coalesce,
    #[token("=")] Assign,
    #[token("+=")] AddAssign,
    #[token("-=")] SubtractAssign,
    #[token("*=")] MultiplyAssign,
    #[token("/=")] DivideAssign,
    #[token("%=")] RemainderAssign,
    #[token("**=")] ExponentAssign,
    #[token("<<=")] ShiftLeftAssign,
    #[token(">>=")] ShiftRightAssign,
    #[token(">>>=")] ShiftRightUnsignedAssign,
    #[token("&=")] BitAndAssign,
    #[token("|=")] BitOrAssign,
    #[token("^=")] BitXorAssign,
    #[token("&&=")] AndAssign,
    #[token("||=")] OrAssign,
    #[token("??=")] CoalesceAssign,

    #[token("break")] Break,
    #[token("case")] Case,
    #[token("catch")] Catch,
    #[token("class")] Class,
    #[token("const")] Const,
    #[token("continue")] Continue,
    #[token("debugger")] Debugger,
    #[token("default")] Default,
    #[token("delete")] Delete,
    #[token("do")] Do,
    #[token("else")] Else,
    #[token("enum")] Enum,
    #[token("export")] Export,
    #[token("extends")] Extends,
    #[token("false")] False,
    #[token("finally")] Finally,
    #[token("for")] For,
    #[token("function")] Function,
    #[token("if")] If,
    #[token("import")] Import,
    #[token("in")] In,
    #[token("instanceof")] Instanceof,
    #[token("new")] New,
    #[token("null")] Null,
    #[token("return")] Return,
    #[token("super")] Super,
    #[token("switch")] Switch,
    #[token("this")] This,
    #[token("throw")] Throw,
    #[token("true")] True,
    #[token("try")] Try,
    #[token("typeof")] Typeof,
    #[token("var")] Var,
    #[token("void")] Void,
    #[token("while")] While,
    #[token("with")] With,

    // These are identifiers wherever the grammar has no use for the keyword.
    #[token("as")] As,
    #[token("async")] Async,
    #[token("await")] Await,
    #[token("from")] From,
    #[token("get")] Get,
    #[token("let")] Let,
    #[token("of")] Of,
    #[token("set")] Set,
    #[token("static")] Static,
    #[token("yield")] Yield,

    /// The lexer takes over at an escape or a letter outside ASCII.
    #[regex(r"[a-zA-Z_$][a-zA-Z0-9_$]*")]
    Identifier,
    #[token("#")]
    PrivateName,
    #[regex(r"((?&integer)|0[0-7]*[89][0-9]*)(\.(?&digits)?)?(?&exponent)?")]
    #[regex(r"\.(?&digits)(?&exponent)?|(?&prefixed)|0[0-7]+")]
    Number,
    #[regex(r"((?&integer)|(?&prefixed))n")]
    BigInt,
    #[regex(r#""([^"\\\n\r]|\\\r\n|\\[\s\S])*""#)]
    #[regex(r#"'([^'\\\n\r]|\\\r\n|\\[\s\S])*'"#)]
    String,
    /// A template without substitutions.
    #[token("`")]
    Template,
    /// A reserved word spelt with an escape, which can only name a property.
    EscapedKeyword,
    UnclosedComment,
    Invalid,
    End,

    // Only the driver can tell these from the tokens above, since it takes the grammar to do so.
    RegExp,
    TemplateHead,
    TemplateMiddle,
    TemplateTail,
    /// A reserved word that names a property or an export.
    ReservedName,
    /// A `{` that opens statements.
    BlockBrace,
    DeclarationFunction,
    DeclarationClass,
    /// The `if` of `else if`.
    ChainedIf,
    /// The `in` of a `for`-`in` loop.
    LoopIn,
    /// A `yield` at the end of a line, which takes no operand.
    BareYield,
    /// A `++` at the start of a line, which cannot be postfix.
    LeadingIncrement,
    LeadingDecrement,
    InsertedSemicolon,
    /// The semicolon after `do`-`while`, which is inserted even without a line break.
    InsertedDoSemicolon,
}

impl TokenKind {
    pub fn is_reserved_word(self) -> bool {
        (Self::Break..=Self::With).contains(&self)
    }

    /// An identifier, or a keyword that can serve as one.
    pub(crate) fn can_be_identifier(self) -> bool {
        (Self::As..=Self::Identifier).contains(&self)
    }

    pub(crate) fn is_word(self) -> bool {
        (Self::Break..=Self::Identifier).contains(&self)
    }

    pub(crate) fn can_start_property_name(self) -> bool {
        use TokenKind::*;
        self.is_word() || matches!(self, EscapedKeyword | PrivateName | String | Number | BigInt | LeftBracket)
    }
}

fn note_line_break(lexer: &mut Lexer<TokenKind>) {
    lexer.extras = true;
}

fn skip_block_comment(lexer: &mut Lexer<TokenKind>) -> Result<(), ()> {
    let rest = lexer.remainder();
    let (end, _) = rest.match_indices('/').find(|&(slash, _)| rest[..slash].ends_with('*')).ok_or(())?;
    lexer.extras |= rest[..end].contains(is_line_terminator);
    lexer.bump(end + 1);
    Ok(())
}
