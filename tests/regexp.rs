//! The regular expression engine on its own: tables of known answers, its limits, and a comparison with `regress`.

use std::ops::Range;

use loopscope::regexp::{CodeUnit, Flags, Matcher, Regex, Stop, validate};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

type Groups = Vec<Option<Range<usize>>>;

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn compile(pattern: &str, flags: &str) -> Regex {
    Regex::new(&utf16(pattern), Flags::parse(flags).unwrap()).unwrap_or_else(|error| panic!("/{pattern}/: {error}"))
}

fn search<U: CodeUnit>(regex: &Regex, input: &[U], start: usize) -> Option<Groups> {
    let mut matcher = Matcher::default();
    let found = regex.search(input, start, false, &mut matcher, &mut |_| true).unwrap();
    found.then(|| matcher.groups().collect())
}

/// Searches the text as UTF-16 and, if it fits, as Latin-1 too.
fn search_both(regex: &Regex, text: &str, start: usize) -> Option<Groups> {
    let groups = search(regex, &utf16(text), start);
    if let Ok(latin1) = text.chars().map(u8::try_from).collect::<Result<Vec<_>, _>>() {
        assert_eq!(search(regex, &latin1, start), groups, "Latin-1 and UTF-16 disagree on {text:?}");
    }
    groups
}

/// Each row is pattern, flags, input, and the groups joined by commas, with `-` for an unset one.
fn check(rows: &[(&str, &str, &str, &str)]) {
    for &(pattern, flags, text, expected) in rows {
        let show =
            |group: Option<Range<usize>>| group.map_or("-".into(), |at| String::from_utf16_lossy(&utf16(text)[at]));
        let found = search_both(&compile(pattern, flags), text, 0)
            .map_or("null".into(), |groups| groups.into_iter().map(show).collect::<Vec<_>>().join(","));
        assert_eq!(found, expected, "/{pattern}/{flags} on {text:?}");
    }
}

/// The outcome of a search, and the work that it was charged for.
fn metered(pattern: &str, input: &[u8], limit: u64) -> (Result<bool, Stop>, u64) {
    let mut total = 0;
    let outcome = compile(pattern, "").search(input, 0, false, &mut Matcher::default(), &mut |work| {
        total += u64::from(work);
        total < limit
    });
    (outcome, total)
}

#[test]
fn flags_parse_and_print_in_canonical_order() {
    assert_eq!(Flags::parse("yusmigd").unwrap().to_string(), "dgimsuy");
    assert_eq!(["gg", "x", "uv", "G"].map(Flags::parse), [None; 4]);
}

#[test]
fn repeats_backtrack_in_order() {
    check(&[
        ("a[a-z]{2,4}?", "", "abcdefghi", "abc"),
        ("(a|ab)(c|bcd)(d*)", "", "abcd", "abcd,a,bcd,"),
        ("(?:(x)|(y))+", "", "xy", "xy,-,y"),
        ("(a*)*", "", "b", ",-"),
        ("(a*)+", "", "b", ","),
        ("(?:|a)+", "", "aa", "aa"),
        ("(?:a?){3}b", "", "ab", "ab"),
        ("(a|b)*?c", "", "abc", "abc,b"),
        ("(\\d){2,3}3", "", "1234", "123,2"),
        ("(a){0}b", "", "ab", "b,-"),
        ("(a+)b\\1$", "", "aaabaa", "aabaa,aa"),
    ]);
}

#[test]
fn a_sticky_search_tries_one_position() {
    let at = |start| compile("b", "").search(b"ab", start, true, &mut Matcher::default(), &mut |_| true);
    assert_eq!([at(0), at(1)], [Ok(false), Ok(true)]);
}

#[test]
fn assertions_and_references() {
    check(&[
        ("^b$", "m", "a\nb\u{2028}c", "b"),
        ("(^|,)b", "", "ab,b", ",b,,"),
        ("(?=(a+))a*b\\1", "", "caabaa", "aabaa,aa"),
        ("(?!(a)b)a\\1c", "", "ac", "ac,-"),
        ("(?<=(\\d+)(\\d+))$", "", "2468", ",2,468"),
        ("(?<=\\1(a))b", "", "aab", "b,a"),
        ("(?<!\\$)\\b\\d+", "", "$10 20", "20"),
        ("(?:(?<x>a)|(?<x>b))\\k<x>", "", "abb", "bb,-,b"),
        ("\\k<x>(?<x>a)", "", "a", "a,a"),
    ]);
}

#[test]
fn case_is_folded_by_mode() {
    check(&[
        ("k", "i", "\u{212a}", "null"),
        ("k", "iu", "\u{212a}", "\u{212a}"),
        ("\\W", "iu", "ſ", "null"),
        ("\\b.", "iu", "ſ", "ſ"),
        ("ß", "i", "ẞ", "null"),
        ("ß", "iu", "ẞ", "ẞ"),
        ("\u{39c}", "i", "µ", "µ"),
        ("(𐐀)\\1", "iu", "𐐀𐐨", "𐐀𐐨,𐐀"),
        ("\\P{Ll}", "iu", "a", "a"),
        ("\\P{Ll}", "iv", "a", "null"),
        ("(?i:a)b", "", "AB Ab", "Ab"),
        ("a(?s-i:.b)", "i", "A\nB A\nb", "A\nb"),
    ]);
}

#[test]
fn unicode_mode_reads_code_points() {
    check(&[
        ("^.$", "", "😀", "null"),
        ("^.{2}$", "u", "😀a", "😀a"),
        ("\\ude00", "u", "😀", "null"),
        ("(.*)[^a]", "u", "😀😀", "😀😀,😀"),
        ("(?<=^.)a", "u", "😀a", "a"),
        ("\\p{Script=Greek}+", "u", "aβγ", "βγ"),
        ("[\\p{L}--[a-c]]", "v", "abcd", "d"),
        ("[\\w&&[^\\d]]", "v", "1a", "a"),
        ("[\\q{a|abc|ab|}]", "v", "abcd", "abc"),
        ("[\\q{AB|c}--\\q{ab}]", "iv", "abC", "C"),
        ("\\p{RGI_Emoji}", "v", "a👩🏽‍🚀", "👩🏽‍🚀"),
        ("\\p{RGI_Emoji_Flag_Sequence}", "v", "😀🇳🇴", "🇳🇴"),
    ]);
    assert_eq!(search_both(&compile(".", "u"), "😀", 1), Some(vec![Some(0..2)]));
}

#[test]
fn properties_are_those_of_unicode_17() {
    let assigned = compile("\\p{Assigned}", "u");
    let all =
        ('\0'..=char::MAX).filter(|character| search(&assigned, character.encode_utf16(&mut [0; 2]), 0).is_some());
    assert_eq!(all.count(), 297_334, "the ICU crates must stay at the Unicode version that Node has");
}

#[test]
fn the_lenient_grammar_takes_mistakes_literally() {
    check(&[
        ("a{,1}]", "", "a{,1}]", "a{,1}]"),
        ("\\c1\\xg\\u1\\k\\p", "", "\\c1xgu1kp", "\\c1xgu1kp"),
        ("\\101\\8\\400", "", "A8 0", "A8 0"),
        ("[\\d-x]+", "", "a1-x", "1-x"),
        ("[\\c1]", "", "\u{11}", "\u{11}"),
        ("(?=a)*b", "", "b", "b"),
    ]);
}

#[test]
fn syntax_errors_give_their_reason() {
    let rows = [
        ("(a", "", "Unterminated group"),
        ("a)", "", "Unmatched ')'"),
        ("a**", "", "Nothing to repeat"),
        ("a{2,1}", "", "numbers out of order in {} quantifier"),
        ("{", "u", "Lone quantifier brackets"),
        ("a{", "u", "Incomplete quantifier"),
        ("[b-a]", "", "Range out of order in character class"),
        ("[a", "", "Unterminated character class"),
        ("a\\", "", "\\ at end of pattern"),
        ("\\q", "u", "Invalid escape"),
        ("\\u{110000}", "u", "Invalid Unicode escape"),
        ("\\p{Script=Jpan}", "u", "Invalid property name"),
        ("\\p{RGI_Emoji}", "u", "Invalid property name"),
        ("(?<a>.)(?:x|(?<a>.))", "", "Duplicate capture group name"),
        ("(?<a>.)\\k<b>", "", "Invalid named capture referenced"),
        ("(?i-i:a)", "", "Repeated flag in flag group"),
        ("[^\\q{ab}]", "v", "Negated character class may contain strings"),
        ("[a&&b--c]", "v", "Invalid set operation in character class"),
        (&"(".repeat(100_000), "", "Regular expression too deeply nested"),
        (&"[".repeat(100_000), "v", "Regular expression too deeply nested"),
    ];
    for (pattern, flags, reason) in rows {
        let (units, flags) = (utf16(pattern), Flags::parse(flags).unwrap());
        assert_eq!(validate(&units, flags).unwrap_err().to_string(), reason, "/{pattern}/");
        assert_eq!(Regex::new(&units, flags).unwrap_err().to_string(), reason, "/{pattern}/");
    }
}

#[test]
fn names_list_their_groups() {
    let regex = compile("(?<b>.)(.)|(?<a>.)(?<b>.)", "");
    assert_eq!(regex.group_count(), 5);
    assert_eq!(regex.group_names().collect::<Vec<_>>(), [("b", &[1, 4][..]), ("a", &[3])]);
}

#[test]
fn large_patterns_compile() {
    let words: Vec<_> = (0..50_000).map(|number| format!("w{number};")).collect();
    let nested = format!("{}a{}", "(?:b|(".repeat(125), ")+)".repeat(125));
    check(&[(&words.join("|"), "", "w49999;", "w49999;")]);
    assert_eq!(search_both(&compile(&nested, ""), "a", 0).unwrap()[125], Some(0..1));
}

#[test]
fn a_pattern_that_expands_without_bound_is_refused() {
    let subtractions = format!("[\\p{{L}}{}]", "--a".repeat(10_000));
    for pattern in ["\\p{L}".repeat(10_000), "(?<a>)|".repeat(2000) + &"\\k<a>".repeat(2000), subtractions] {
        let error = Regex::new(&utf16(&pattern), Flags::parse("v").unwrap()).unwrap_err();
        assert_eq!(error.to_string(), "Regular expression too large");
    }
}

#[test]
fn long_inputs_need_no_stack_unless_every_round_leaves_a_choice() {
    let input = b"ab".repeat(5_000_000);
    for pattern in ["^(a|b)*$", "^(a|b)*", "^(ab|c)*$", "^.*?$"] {
        assert_eq!(metered(pattern, &input, u64::MAX).0, Ok(true), "/{pattern}/");
    }
    assert_eq!(metered("^(ab|a)*$", &input, u64::MAX).0, Err(Stop::TooComplex));
}

#[test]
fn work_is_charged_and_can_be_interrupted() {
    assert_eq!(metered("b+", b"abbc", 0), (Ok(true), 0));
    for pattern in ["(a+)+b", "(?:){4000000000}"] {
        assert_eq!(metered(pattern, &[b'a'; 64], 100_000).0, Err(Stop::Interrupted), "/{pattern}/");
    }
    let spaces = [&[b' '; 100_000][..], b"x"].concat();
    assert_eq!(metered("\\s+$", &spaces, 300_000).0, Ok(false));
}

fn patterns() -> impl Strategy<Value = String> {
    let atom = select(vec!["a", "b", "c", "B", "é", "Ω", ".", "[ab]", "[^a]", "\\w", "\\s", "(?:ab)", "(?:)"]);
    let assertion = select(vec!["^", "$", "\\b", "\\B"]);
    let quantifier = || select(vec!["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?"]);
    let repeated = (atom, quantifier()).prop_map(|(atom, count)| [atom, count].concat());
    let leaf = prop_oneof![6 => repeated, 1 => assertion.prop_map(String::from)];
    leaf.prop_recursive(3, 16, 4, move |inner| {
        let several = || prop::collection::vec(inner.clone(), 2..5);
        prop_oneof![
            3 => several().prop_map(|terms| terms.concat()),
            2 => several().prop_map(|options| options.join("|")),
            3 => (select(vec!["(", "(?:"]), inner.clone(), quantifier())
                .prop_map(|(open, body, count)| format!("{open}{body}){count}")),
            1 => (select(vec!["(?=", "(?!", "(?<=", "(?<!"]), inner.clone())
                .prop_map(|(open, body)| format!("{open}{body})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn matches_agree_with_regress(
        pattern in patterns(),
        flags in select(vec!["", "i", "m", "s", "u", "iu"]),
        text in "[aabbcAÉω \n]{0,8}",
        start in 0..2_usize,
    ) {
        let oracle = regress::Regex::with_flags(&pattern, flags).unwrap();
        let expected = oracle.find_from_utf16(&utf16(&text), start).next().map(|found| found.groups().collect());
        prop_assert_eq!(search_both(&compile(&pattern, flags), &text, start), expected);
    }
}
