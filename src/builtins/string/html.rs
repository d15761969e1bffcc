//! `"text".bold()` and the other methods that wrap a string in an HTML element.

use super::this_string;
use crate::heap::{JsString, StringBuilder, Value};
use crate::runtime::{Call, Completion, Meter, Vm};

pub(super) fn plain(vm: &mut Vm, call: Call, tag: &str) -> Completion<Value> {
    let contents = this_string(vm, call)?;
    element(vm, tag, None, contents)
}

pub(super) fn with_attribute(vm: &mut Vm, call: Call, tag: &str, attribute: &str) -> Completion<Value> {
    let contents = this_string(vm, call)?;
    let value = vm.to_string(call.arg(0))?;
    element(vm, tag, Some((attribute, value)), contents)
}

fn element(vm: &mut Vm, tag: &str, attribute: Option<(&str, JsString)>, contents: JsString) -> Completion<Value> {
    let (mut html, mut meter) = (StringBuilder::default(), Meter::default());
    html.push_str(&format!("<{tag}"));
    if let Some((name, value)) = attribute {
        html.push_str(&format!(" {name}=\""));
        for unit in value.units().iter() {
            if unit == u16::from(b'"') {
                html.push_str("&quot;")
            } else {
                html.push_unit(unit)
            }
            meter.check_builder(vm, &html)?;
        }
        html.push_str("\"");
    }
    html.push_str(">");
    html.push_string(contents);
    html.push_str(&format!("</{tag}>"));
    vm.finish_string(&html).map(Value::from)
}
