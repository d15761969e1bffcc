//! Escaping text so that it can stand in a pattern, and a pattern so that it can stand in a literal.

use crate::heap::{StringBuilder, Units, Value};
use crate::runtime::{Call, Completion, Vm, is_whitespace};

/// `RegExp.escape`
pub(super) fn escape(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = call.arg(0).as_string().ok_or_else(|| vm.type_error("input argument must be a string"))?;
    let mut escaped = StringBuilder::with_capacity(text.len());
    let by_code = |code: u32| if code < 0x100 { format!("\\x{code:02x}") } else { format!("\\u{code:04x}") };
    for (index, decoded) in char::decode_utf16(text.units().iter()).enumerate() {
        match decoded {
            Ok(control @ '\t'..='\r') => escaped.push_str(["\\t", "\\n", "\\v", "\\f", "\\r"][control as usize - 9]),
            Ok(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => {
                escaped.push_units(Units::Latin1(&[b'\\', syntax as u8]))
            }
            // A leading letter or digit could continue an escape that the pattern has just before it.
            Ok(other)
                if index == 0 && other.is_ascii_alphanumeric()
                    || ",-=<>#&!%:;@~'`\"".contains(other)
                    || u16::try_from(u32::from(other)).is_ok_and(is_whitespace) =>
            {
                escaped.push_str(&by_code(other.into()));
            }
            Ok(plain) => escaped.push_code_point(plain.into()),
            Err(lone) => escaped.push_str(&by_code(lone.unpaired_surrogate().into())),
        }
    }
    vm.finish_string(&escaped).map(Value::from)
}

/// The `source` property: a literal cannot be empty, span lines or hold a bare slash.
pub(super) fn for_literal(source: Units) -> StringBuilder {
    let mut escaped = StringBuilder::with_capacity(source.len());
    if source.is_empty() {
        escaped.push_str("(?:)");
    }
    let (mut in_class, mut after_backslash) = (false, false);
    for unit in source.iter() {
        let character = char::from_u32(unit.into()).unwrap_or_default();
        let spelling = match character {
            '\n' => Some("\\n"),
            '\r' => Some("\\r"),
            '\u{2028}' => Some("\\u2028"),
            '\u{2029}' => Some("\\u2029"),
            '/' if !in_class => Some("\\/"),
            _ => None,
        };
        match spelling {
            Some(spelling) => escaped.push_str(&spelling[usize::from(after_backslash)..]),
            None => escaped.push_unit(unit),
        }
        if !after_backslash && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        after_backslash = !after_backslash && character == '\\';
    }
    escaped
}
