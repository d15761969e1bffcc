//! What each option changes, and the tokens that the parser settles on.

use loopscope_grammar::{Goal, Options, TokenKind, outline, parse, tokens};

#[test]
fn each_permission_admits_its_syntax() {
    let plain = Options::default;
    let cases = [
        ("return new.target", Options { goal: Goal::FunctionBody, ..plain() }),
        ("() => new.target", Options { allow_new_target: true, ..plain() }),
        ("() => super.a", Options { allow_super_property: true, ..plain() }),
        ("() => super()", Options { allow_super_call: true, ..plain() }),
        ("class A { #a }; this.#a", Options { private_names: vec!["#a".into()], ..plain() }),
    ];
    for (source, options) in cases {
        assert!(parse(source, &plain()).is_err(), "{source}");
        assert!(parse(source, &options).is_ok(), "{source}");
    }
}

#[test]
fn each_restriction_refuses_its_syntax() {
    let plain = Options::default;
    let cases = [
        ("010", Options { strict: true, ..plain() }),
        ("() => arguments", Options { in_field_initializer: true, ..plain() }),
        ("function f() {} function f() {}", Options { goal: Goal::Module, ..plain() }),
    ];
    for (source, options) in cases {
        assert!(parse(source, &plain()).is_ok(), "{source}");
        assert!(parse(source, &options).is_err(), "{source}");
    }
}

#[test]
fn encoded_surrogates_come_back() {
    let options = Options { encoded_surrogates: true, ..Options::default() };
    let tree = outline(&parse("'\u{10F801}', '\\\u{10F802}', `\u{10FFFF}`", &options).unwrap());
    for expected in [r#"String "\u{d801}""#, r#"String "\u{d802}""#, r#"Template "\u{dfff}""#] {
        assert!(tree.contains(expected), "{tree}");
    }
}

#[test]
fn a_template_reads_every_line_ending_as_a_line_feed() {
    let tree = outline(&parse("`a\r\nb\rc\\\r\nd`", &Options::default()).unwrap());
    assert!(tree.contains(r#"Template "a\nb\ncd""#), "{tree}");
}

#[test]
fn tokens_are_settled_by_their_place() {
    use TokenKind::*;
    let source = "let a = /b/ / c.if\n{ let }";
    let settled = tokens(source, &Options::default()).unwrap();
    let (kinds, texts): (Vec<_>, Vec<_>) =
        settled.iter().map(|&(kind, span)| (kind, &source[span.start as usize..span.end as usize])).unzip();
    assert_eq!(texts, ["let", "a", "=", "/b/", "/", "c", ".", "if", "", "{", "let", "", "}"]);
    assert_eq!(kinds[..9], [Let, Identifier, Assign, RegExp, Slash, Identifier, Dot, ReservedName, InsertedSemicolon]);
    assert_eq!(kinds[9..], [BlockBrace, Identifier, InsertedSemicolon, RightBrace]);
}
