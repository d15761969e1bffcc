//! What V8 says about text that is not JSON.

use crate::heap::Units;

/// How many units a message quotes on each side of the fault.
const CONTEXT: usize = 10;
/// What a value that was not text to begin with turns into.
const STRINGIFIED_BY_MISTAKE: [&str; 4] = ["undefined", "NaN", "Infinity", "[object Object]"];

#[derive(Clone, Copy)]
pub(super) enum Fault {
    UnexpectedToken,
    /// Something follows the value.
    Trailing,
    Problem(&'static str),
}

impl Fault {
    pub fn message(self, text: Units, position: usize) -> String {
        let token = text.slice(position..text.len()).chars().next();
        let problem = match (self, token) {
            (Fault::Trailing, _) => "Unexpected non-whitespace character after JSON".to_owned(),
            (Fault::Problem(problem), _) => format!("{problem} in JSON"),
            (Fault::UnexpectedToken, None) => return "Unexpected end of JSON input".to_owned(),
            (Fault::UnexpectedToken, Some('"')) => "Unexpected string in JSON".to_owned(),
            (Fault::UnexpectedToken, Some('-' | '0'..='9')) => "Unexpected number in JSON".to_owned(),
            (Fault::UnexpectedToken, Some(token)) => return quote_token(text, position, token),
        };
        let (line, column) = line_and_column(text, position);
        format!("{problem} at position {position} (line {line} column {column})")
    }
}

fn quote_token(text: Units, position: usize, token: char) -> String {
    if STRINGIFIED_BY_MISTAKE.iter().any(|mistake| Units::Latin1(mistake.as_bytes()) == text) {
        return format!("\"{text}\" is not valid JSON");
    }
    let is_long = text.len() > 2 * CONTEXT;
    let (before, start) = if is_long && position >= CONTEXT { ("...", position - CONTEXT) } else { ("", 0) };
    let (after, end) =
        if is_long && position + CONTEXT < text.len() { ("...", position + CONTEXT) } else { ("", text.len()) };
    format!("Unexpected token '{token}', {before}\"{}\"{after} is not valid JSON", text.slice(start..end))
}

fn line_and_column(text: Units, position: usize) -> (usize, usize) {
    let is = |index: usize, unit: u8| text.get(index) == Some(unit.into());
    let breaks = (0..position).filter(|&index| is(index, b'\n') || is(index, b'\r') && !is(index + 1, b'\n'));
    let (line, line_start) = breaks.fold((1, 0), |(line, _), index| (line + 1, index + 1));
    (line, position - line_start + 1)
}
