//! Terminal colours: `util.inspect.styles` names one for each kind of text, and `util.inspect.colors` has its codes.

use std::borrow::Cow;

use super::inspect_function;
use crate::heap::{Attributes, Value};
use crate::runtime::{Call, Completion, IntoKey, Vm};

/// In the order of [`STYLES`].
#[derive(Clone, Copy)]
pub(super) enum Style {
    Special,
    Number,
    BigInt,
    Boolean,
    Undefined,
    Null,
    String,
    Symbol,
    Date,
    RegExp,
    Module,
    Name,
}

const STYLES: [(&str, Option<&str>); 12] = [
    ("special", Some("cyan")),
    ("number", Some("yellow")),
    ("bigint", Some("yellow")),
    ("boolean", Some("yellow")),
    ("undefined", Some("grey")),
    ("null", Some("bold")),
    ("string", Some("green")),
    ("symbol", Some("green")),
    ("date", Some("magenta")),
    ("regexp", Some("red")),
    ("module", Some("underline")),
    ("name", None),
];

/// Runs of names whose opening codes count up from the first number, and which the second number closes.
const COLORS: &[(&str, u8, u8)] = &[
    ("reset", 0, 0),
    ("bold dim", 1, 22),
    ("italic", 3, 23),
    ("underline", 4, 24),
    ("blink", 5, 25),
    ("inverse", 7, 27),
    ("hidden", 8, 28),
    ("strikethrough", 9, 29),
    ("doubleunderline", 21, 24),
    ("black red green yellow blue magenta cyan white", 30, 39),
    ("bgBlack bgRed bgGreen bgYellow bgBlue bgMagenta bgCyan bgWhite", 40, 49),
    ("framed", 51, 54),
    ("overlined", 53, 55),
    ("gray redBright greenBright yellowBright blueBright magentaBright cyanBright whiteBright", 90, 39),
    (
        "bgGray bgRedBright bgGreenBright bgYellowBright bgBlueBright bgMagentaBright bgCyanBright bgWhiteBright",
        100,
        49,
    ),
];

const ALIASES: &[(&str, &str)] = &[
    ("gray", "grey blackBright"),
    ("bgGray", "bgGrey bgBlackBright"),
    ("dim", "faint"),
    ("strikethrough", "crossedout strikeThrough crossedOut"),
    ("hidden", "conceal"),
    ("inverse", "swapColors swapcolors"),
    ("doubleunderline", "doubleUnderline"),
];

/// The escape sequences before and after the text of each style. The default has none.
#[derive(Default)]
pub(super) struct Palette(Vec<Option<[String; 2]>>);

impl Palette {
    pub fn current(vm: &mut Vm) -> Completion<Palette> {
        STYLES.iter().map(|&(style, _)| escapes(vm, style)).collect::<Completion<_>>().map(Palette)
    }

    pub fn paint(&self, text: String, style: Style) -> String {
        match self.0.get(style as usize) {
            Some(Some([open, close])) => format!("{open}{text}{close}"),
            _ => text,
        }
    }
}

fn escapes(vm: &mut Vm, style: impl IntoKey) -> Completion<Option<[String; 2]>> {
    let inspect = inspect_function(vm);
    let (styles, colors) = (vm.get(inspect, "styles")?, vm.get(inspect, "colors")?);
    let Some(color) = vm.get_value(styles, style)?.as_string() else { return Ok(None) };
    let Some(codes) = vm.get_value(colors, color)?.as_object() else { return Ok(None) };
    let (open, close) = (vm.get(codes, 0_usize)?, vm.get(codes, 1_usize)?);
    Ok(Some([vm.to_text(open)?, vm.to_text(close)?].map(|code| format!("\x1b[{code}m"))))
}

/// `options.stylize(text, style)`
pub(super) fn stylize(vm: &mut Vm, call: Call) -> Completion<Value> {
    let style = vm.to_property_key(call.arg(1))?;
    let Some([open, close]) = escapes(vm, style)? else { return Ok(call.arg(0)) };
    let text = vm.to_text(call.arg(0))?;
    Ok(vm.new_string(&[open, text, close].concat()).into())
}

pub(super) fn new_styles(vm: &mut Vm) -> Completion<Value> {
    let styles = vm.new_object_with_prototype(None);
    for (style, color) in STYLES.into_iter().filter_map(|(style, color)| Some((style, color?))) {
        let color = vm.static_value(color);
        vm.put(styles, style, color);
    }
    Ok(styles.into())
}

pub(super) fn new_colors(vm: &mut Vm) -> Completion<Value> {
    let colors = vm.new_object_with_prototype(None);
    for &(names, first, close) in COLORS {
        for (name, open) in names.split(' ').zip(first..) {
            let codes = vm.new_array(&[open.into(), close.into()]).object();
            vm.put(colors, name, codes);
        }
    }
    for &(name, aliases) in ALIASES {
        let codes = vm.get(colors, name)?;
        aliases.split(' ').for_each(|alias| vm.put_with(colors, alias, codes, Attributes::HIDDEN));
    }
    Ok(colors.into())
}

/// Drops control sequences (`ESC [`, as for colours) and operating system commands (`ESC ]`, as for links).
pub fn strip_escape_sequences(text: &str) -> Cow<'_, str> {
    let Some((plain, mut rest)) = text.split_once('\x1b') else { return text.into() };
    let mut stripped = plain.to_owned();
    loop {
        let mut characters = rest.chars();
        match characters.next() {
            Some('[') => _ = characters.find(|character| ('@'..='~').contains(character)),
            Some(']') if characters.find(|end| matches!(end, '\x07' | '\x1b')) == Some('\x1b') => _ = characters.next(),
            _ => {}
        }
        let Some((plain, next)) = characters.as_str().split_once('\x1b') else {
            return (stripped + characters.as_str()).into();
        };
        stripped += plain;
        rest = next;
    }
}
