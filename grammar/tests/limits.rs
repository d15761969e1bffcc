//! Deep input is refused, long input is not, and no input makes the parser panic.

use loopscope_grammar::{MAX_DEPTH, Options, SyntaxErrorKind, parse};

/// What comes before, in the middle of and after each kind of nesting.
const NESTINGS: &[(&str, &str, &str)] = &[
    ("(", "a", ")"),
    ("[", "", "]"),
    ("{", "", "}"),
    ("!", "a", ""),
    ("new ", "a", ""),
    ("a=", "a", ""),
    ("a**", "a", ""),
    ("a**", "a+b", ""),
    ("a?b:", "c", ""),
    ("a=>", "a", ""),
    ("", "a", ".b"),
    ("", "a", "?.b"),
    ("", "a", "()"),
    ("", "a", "`b`"),
    ("f(", "", ")"),
    ("`${", "a", "}`"),
    ("[", "a", "]=b"),
    ("(a+b+", "c", ")"),
    ("(", "a", ".b.c)"),
    ("if(a)", ";", ""),
    ("for(let a;;)", ";", ""),
    ("function f(){", "", "}"),
    ("switch(a){case b:c;", "", "}"),
    ("try{}catch(a){b;", "", "}"),
    ("class A extends B{c;static d(){e;", "", "}}"),
];

fn refusal(source: String) -> Option<SyntaxErrorKind> {
    let parse_and_drop = move || parse(&source, &Options::default()).err().map(|error| error.kind);
    std::thread::Builder::new().stack_size(32 << 20).spawn(parse_and_drop).unwrap().join().unwrap()
}

#[test]
fn nesting_is_limited() {
    for (before, middle, after) in NESTINGS {
        let nested = |depth| format!("{}{middle}{}", before.repeat(depth), after.repeat(depth));
        assert_eq!(refusal(nested(MAX_DEPTH / 4)), None, "{}", nested(2));
        for depth in [MAX_DEPTH + 1, 200_000] {
            assert_eq!(refusal(nested(depth)), Some(SyntaxErrorKind::TooDeep), "{}", nested(2));
        }
    }
}

#[test]
fn the_deepest_tree_can_be_checked() {
    let depth = MAX_DEPTH - 2;
    assert_eq!(refusal("function f(){".repeat(depth) + &"}".repeat(depth)), None);
}

#[test]
fn long_chains_are_flat() {
    for link in ["+a", "*a-b", "||a&&b", ",a", ";a", "\na"] {
        assert_eq!(refusal(format!("a{}", link.repeat(50_000))), None, "{link}");
    }
    assert_eq!(refusal("if(a)b;else ".repeat(50_000) + "c"), None);
}

#[test]
fn long_tokens_need_no_stack() {
    for (before, middle, after) in [("'", "a\\n", "'"), ("/*", "*/ /*", "*/"), ("", "\n ", ""), ("1", "_0", "")] {
        assert!(parse(&format!("{before}{}{after}", middle.repeat(200_000)), &Options::default()).is_ok());
    }
}

#[test]
fn an_error_in_cut_text_points_into_the_text() {
    let samples = [include_str!("sources/literals.txt"), include_str!("sources/statements.txt")];
    for case in samples.iter().flat_map(|cases| cases.split("\n---\n")) {
        for (cut, _) in case.char_indices() {
            for source in [&case[..cut], &case[cut..]] {
                if let Err(error) = parse(source, &Options::default()) {
                    assert!(source.get(error.span.start as usize..error.span.end as usize).is_some(), "{source}");
                }
            }
        }
    }
}
