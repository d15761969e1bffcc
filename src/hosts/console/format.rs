//! Joins the arguments of `console.log` and `util.format`, filling in specifiers such as `%s`.

use super::inspect::{Compact, Options, inspect_with, is_builtin_constructor, make_room, number_text, unwrap_proxies};
use crate::builtins::{json::JSON, number::NUMBER};
use crate::heap::{Object, Value};
use crate::runtime::{Completion, Vm};

/// `util.format(...arguments)`
pub fn format(vm: &mut Vm, arguments: &[Value]) -> Completion<String> {
    let (mut text, options) = (String::new(), Options::current(vm)?);
    append_formatted(vm, &mut text, arguments, options)?;
    Ok(text)
}

pub fn append_formatted(vm: &mut Vm, text: &mut String, arguments: &[Value], options: Options) -> Completion<()> {
    let Some((&first, mut rest)) = arguments.split_first() else { return Ok(()) };
    let start = text.len();
    append(vm, text, first, options)?;
    if first.is_string() && !rest.is_empty() && text[start..].contains('%') {
        let template = text.split_off(start);
        rest = fill_in(vm, text, &template, rest, options)?;
    }
    rest.iter().try_for_each(|&argument| {
        text.push(' ');
        append(vm, text, argument, options)
    })
}

/// Strings and integers, which are most of what programs print, go straight into the text.
fn append(vm: &mut Vm, text: &mut String, value: Value, options: Options) -> Completion<()> {
    if let Some(string) = value.as_string() {
        make_room(vm, text.len() + string.len())?;
        vm.append_text(text, string.units())?;
    } else if let Some(integer) = value.as_int().filter(|_| !options.colors && !options.numeric_separator) {
        *text += itoa::Buffer::new().format(integer);
    } else {
        *text += &inspect_with(vm, value, options)?;
        make_room(vm, text.len())?;
    }
    Ok(())
}

/// Returns the arguments that the template did not use.
fn fill_in<'a>(
    vm: &mut Vm,
    text: &mut String,
    mut template: &str,
    mut arguments: &'a [Value],
    options: Options,
) -> Completion<&'a [Value]> {
    while let Some((plain, rest)) = template.split_once('%') {
        *text += plain;
        template = match (rest.bytes().next(), arguments.split_first()) {
            (Some(specifier @ (b's' | b'd' | b'i' | b'f' | b'j' | b'o' | b'O' | b'c')), Some((&next, others))) => {
                *text += &convert(vm, specifier, next, options)?;
                make_room(vm, text.len())?;
                arguments = others;
                &rest[1..]
            }
            _ => {
                text.push('%');
                rest.strip_prefix('%').unwrap_or(rest)
            }
        };
    }
    *text += template;
    Ok(arguments)
}

fn convert(vm: &mut Vm, specifier: u8, value: Value, options: Options) -> Completion<String> {
    let plain = Options { colors: false, ..options };
    let number = match specifier {
        b'c' => return Ok(String::new()),
        b'j' => return json_text(vm, value),
        b'O' => return inspect_with(vm, value, options),
        b'o' => {
            return inspect_with(
                vm,
                value,
                Options { show_hidden: true, show_proxy: true, depth: Some(4.0), ..options },
            );
        }
        b's' => {
            return match value.as_object() {
                Some(object) if value.is_callable() || has_own_conversion(vm, object)? => vm.to_text(value),
                None if value.is_string() => vm.to_text(value),
                _ => inspect_with(vm, value, Options { depth: Some(0.0), compact: Compact::Levels(3.0), ..plain }),
            };
        }
        b'd' | b'i' if value.is_bigint() => return inspect_with(vm, value, plain),
        _ if value.is_symbol() => Value::NAN,
        b'd' => value,
        _ => {
            let number = vm.intrinsic(&NUMBER);
            vm.invoke(number, if specifier == b'i' { "parseInt" } else { "parseFloat" }, &[value])?
        }
    };
    Ok(number_text(vm.to_number(number)?, options.numeric_separator))
}

/// Whether the program, rather than the language, says how the object becomes a string.
fn has_own_conversion(vm: &mut Vm, object: Object) -> Completion<bool> {
    let mut holder = unwrap_proxies(object);
    while let Some(current) = holder {
        vm.charge(1)?;
        for key in ["toString", "@@toPrimitive"] {
            if vm.has_own_property(current, key)? && vm.get(current, key)?.is_callable() {
                let constructor = vm.own_property(current, "constructor")?.and_then(|own| own.value()?.as_callable());
                return Ok(!constructor.is_some_and(|constructor| is_builtin_constructor(vm, constructor)));
            }
        }
        holder = vm.get_prototype_of(current)?;
    }
    Ok(false)
}

fn json_text(vm: &mut Vm, value: Value) -> Completion<String> {
    let json = vm.intrinsic(&JSON);
    match vm.attempt(|vm| vm.invoke(json, "stringify", &[value]))? {
        Ok(text) => vm.to_text(text),
        Err(error) if vm.describe(error).starts_with("TypeError: Converting circular") => Ok("[Circular]".to_owned()),
        Err(error) => Err(vm.throw(error)),
    }
}
