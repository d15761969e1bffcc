//! The objects that `Error.prepareStackTrace` gets, one for each call.

use crate::heap::{ObjectData, Value};
use crate::interpreter::LineColumn;
use crate::runtime::{Builtin, Call, Completion, Vm, method};
use crate::stack::CallSite;

pub static CALL_SITE: Builtin =
    Builtin::class("CallSite", 0, |vm, _| Err(vm.type_error("Constructor CallSite is not supported"))).prototype(&[
        method("getColumnNumber", 0, |vm, call| number(vm, call, |site| Some(site.line_column()?.column))),
        method("getEnclosingColumnNumber", 0, |vm, call| number(vm, call, |site| Some(start(site)?.column))),
        method("getEnclosingLineNumber", 0, |vm, call| number(vm, call, |site| Some(start(site)?.line))),
        method("getEvalOrigin", 0, eval_origin),
        method("getFileName", 0, file_name),
        method("getFunction", 0, |vm, call| unless_strict(vm, call, function)),
        method("getFunctionName", 0, |vm, call| text(vm, call, CallSite::function_name)),
        method("getLineNumber", 0, |vm, call| number(vm, call, |site| Some(site.line_column()?.line))),
        method("getMethodName", 0, |vm, call| text(vm, call, CallSite::method_name)),
        method("getPosition", 0, |vm, call| number(vm, call, |site| Some(site.position))),
        method("getPromiseIndex", 0, |vm, call| number(vm, call, CallSite::promise_index)),
        method("getScriptNameOrSourceURL", 0, file_name),
        method("getThis", 0, |vm, call| unless_strict(vm, call, |site| site.this)),
        method("getTypeName", 0, |vm, call| text(vm, call, CallSite::type_name)),
        method("isAsync", 0, |vm, call| Ok(this_site(vm, call)?.is_async().into())),
        method("isConstructor", 0, |vm, call| Ok(this_site(vm, call)?.is_constructor().into())),
        method("isEval", 0, |vm, call| Ok(this_site(vm, call)?.evaluated_at().is_some().into())),
        method("isNative", 0, |vm, call| this_site(vm, call).map(|_| Value::FALSE)),
        method("isPromiseAll", 0, is_promise_all),
        method("isToplevel", 0, |vm, call| Ok(this_site(vm, call)?.is_top_level(vm).into())),
        method("toString", 0, |vm, call| text(vm, call, |site, vm| Some(site.describe(vm)))),
    ]);

impl ObjectData for CallSite {
    fn class_name(&self) -> &'static str {
        "CallSite"
    }
}

fn this_site(vm: &mut Vm, call: Call) -> Completion<CallSite> {
    Ok(*vm.this_instance::<CallSite>(call, &CALL_SITE)?)
}

fn number(vm: &mut Vm, call: Call, read: fn(&CallSite) -> Option<u32>) -> Completion<Value> {
    Ok(read(&this_site(vm, call)?).map_or(Value::NULL, Value::from))
}

fn text(vm: &mut Vm, call: Call, read: fn(&CallSite, &mut Vm) -> Option<String>) -> Completion<Value> {
    Ok(read(&this_site(vm, call)?, vm).map_or(Value::NULL, |text| vm.new_string(&text).into()))
}

/// Strict code keeps its function and its receiver to itself.
fn unless_strict(vm: &mut Vm, call: Call, read: fn(&CallSite) -> Value) -> Completion<Value> {
    let site = this_site(vm, call)?;
    let is_sloppy = site.function.code().is_some_and(|code| !code.is_strict() && !code.is_top_level());
    Ok(if is_sloppy { read(&site) } else { Value::UNDEFINED })
}

/// A function that is compiled to run only once must not be called again.
fn function(site: &CallSite) -> Value {
    if site.function.code().is_some_and(|code| code.scope().runs_once) {
        Value::UNDEFINED
    } else {
        site.function.into()
    }
}

fn is_promise_all(vm: &mut Vm, call: Call) -> Completion<Value> {
    let site = this_site(vm, call)?;
    Ok((site.promise_index().is_some() && site.function.native().is_some_and(|native| native.name == "all")).into())
}

fn file_name(vm: &mut Vm, call: Call) -> Completion<Value> {
    text(vm, call, |site, _| Some(site.source()?.url_or_name().to_owned()))
}

fn eval_origin(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(this_site(vm, call)?.eval_origin(vm).map_or(Value::UNDEFINED, |origin| vm.new_string(&origin).into()))
}

fn start(site: &CallSite) -> Option<LineColumn> {
    site.function.code().map(|code| code.source().locate(code.span().start))
}
