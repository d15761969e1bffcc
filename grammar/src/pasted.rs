//! Recognises the marks that a blog or a chat leaves in text that is copied from it.

/// Explains a mark at the start of `rest`, which is where some text stopped making sense.
pub fn explain_pasted_mark(rest: &str) -> Option<&'static str> {
    Some(match rest.chars().next()? {
        '`' if rest.starts_with("```") => "``` is a Markdown fence: keep only what is between the fences",
        '“' | '”' | '„' | '‘' | '’' | '‚' => "there is a curly quote where a straight one is needed",
        '\u{a0}' => "there is a no-break space where a plain one is needed",
        _ => return None,
    })
}
