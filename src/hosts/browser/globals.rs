//! The properties of `window`. Few need any of the library until they are used.

use super::{call_library, dom, scheduler, uncaught};
use crate::heap::{Attributes, Flags, Object, ObjectData, PropertyKey, Value};
use crate::hosts::library::builtin_member;
use crate::hosts::{console, web};
use crate::runtime::{Builtin, Call, Completion, Exotic, Member, Property, Vm};
use crate::runtime::{accessor, builtin, getter, lazy, method, tag};
use crate::trace_fields;

/// Globals that a module of the library exports under the same names.
macro_rules! exports {
    ($($module:literal: $($name:ident)*;)*) => {
        &[$($(lazy(stringify!($name), |vm| {
            builtin_member(vm, concat!("internal/browser/", $module), stringify!($name))
        }),)*)*]
    };
}

static EXPORTS: &[Member] = exports! {
    "dialogs": alert confirm prompt;
    "dom": document getComputedStyle Attr CharacterData Comment CSSStyleDeclaration Document DocumentFragment
        DocumentType DOMParser DOMStringMap DOMTokenList Element HTMLCollection HTMLDocument Image NamedNodeMap Node
        NodeFilter NodeList Option SVGElement Text TreeWalker MutationObserver MutationRecord
        HTMLAnchorElement HTMLBodyElement HTMLBRElement HTMLButtonElement HTMLCanvasElement HTMLDetailsElement
        HTMLDialogElement HTMLDivElement HTMLElement HTMLFieldSetElement HTMLFormElement HTMLHeadElement
        HTMLHeadingElement HTMLHtmlElement HTMLIFrameElement HTMLImageElement HTMLInputElement HTMLLabelElement
        HTMLLIElement HTMLLinkElement HTMLMetaElement HTMLOListElement HTMLOptGroupElement HTMLOptionElement
        HTMLOutputElement HTMLParagraphElement HTMLPreElement HTMLProgressElement HTMLScriptElement HTMLSelectElement
        HTMLSpanElement HTMLStyleElement HTMLTableCellElement HTMLTableElement HTMLTableRowElement
        HTMLTableSectionElement HTMLTemplateElement HTMLTextAreaElement HTMLTitleElement HTMLUListElement;
    "events": ErrorEvent FocusEvent HashChangeEvent InputEvent KeyboardEvent MouseEvent PageTransitionEvent PointerEvent
        PopStateEvent ProgressEvent PromiseRejectionEvent StorageEvent SubmitEvent TaskPriorityChangeEvent UIEvent
        WheelEvent;
    "location": history History Location;
    "scheduling": scheduler Scheduler TaskController TaskSignal;
    "storage": localStorage sessionStorage Storage;
    "window": addEventListener removeEventListener dispatchEvent postMessage navigator Navigator screen innerWidth
        innerHeight devicePixelRatio scrollX scrollY pageXOffset pageYOffset scroll scrollTo scrollBy;
    "xhr": XMLHttpRequest XMLHttpRequestUpload;
};

macro_rules! handlers {
    ($($name:ident)*) => { &[$(accessor(stringify!($name), get_handler, set_handler).enumerable()),*] };
}

/// The `on…` properties that elements, the document and the window all have.
pub static HANDLERS: &[Member] = handlers!(
    onabort onanimationend onbeforeinput onblur oncancel onchange onclick onclose oncontextmenu oncopy oncut ondblclick
    ondrag ondragend ondragover ondragstart ondrop onerror onfocus oninput oninvalid onkeydown onkeypress onkeyup onload
    onmousedown onmouseenter onmouseleave onmousemove onmouseout onmouseover onmouseup onpaste onpointerdown
    onpointermove onpointerup onreset onresize onscroll onselect onsubmit ontoggle ontransitionend onwheel
);

pub static WINDOW_HANDLERS: &[Member] = handlers!(
    onbeforeunload onhashchange onmessage onmessageerror onoffline ononline onpagehide onpageshow onpopstate
    onrejectionhandled onstorage onunhandledrejection onunload
);

static GLOBALS: &[Member] = &[
    lazy("window", itself).with_attributes(Attributes::ENUMERABLE),
    lazy("self", itself).enumerable(),
    lazy("top", itself).with_attributes(Attributes::ENUMERABLE),
    lazy("parent", itself).enumerable(),
    lazy("frames", itself).enumerable(),
    lazy("opener", |_| Ok(Value::NULL)).enumerable(),
    lazy("isSecureContext", |_| Ok(Value::TRUE)).enumerable(),
    lazy("origin", |vm| location(vm).and_then(|location| vm.get_value(location, "origin"))).enumerable(),
    lazy("console", console::global),
    builtin("Window", &WINDOW),
    method("reportError", 1, uncaught::report_error).enumerable(),
    accessor("location", |vm, _| location(vm), set_location).enumerable(),
    accessor("name", get_name, set_name).enumerable(),
    accessor("event", |vm, _| call_library(vm, "window", "currentEvent", &[]), replace_event).enumerable(),
    getter("closed", |_, _| Ok(Value::FALSE)).enumerable(),
];

static WINDOW: Builtin = Builtin::class("Window", 0, |vm, _| Err(vm.type_error("Illegal constructor")))
    .prototype(&[tag("Window")])
    .prototype_made_by(|vm, parent| vm.new_instance_with_prototype(Some(parent), NamedElements).object());

pub fn install(vm: &mut Vm) {
    let (window, prototype) = (vm.global(), vm.prototype(&WINDOW));
    vm.ordinary_set_prototype_of(window, Some(prototype)).ok();
    for table in [GLOBALS, scheduler::GLOBALS, web::GLOBALS, EXPORTS, HANDLERS, WINDOW_HANDLERS] {
        vm.install(window, table);
    }
}

fn itself(vm: &mut Vm) -> Completion<Value> {
    Ok(vm.global().into())
}

fn location(vm: &mut Vm) -> Completion<Value> {
    builtin_member(vm, "internal/browser/location", "location")
}

fn set_location(vm: &mut Vm, call: Call) -> Completion<Value> {
    let location = location(vm)?;
    vm.invoke(location, "assign", &[call.arg(0)])
}

fn get_name(vm: &mut Vm, _: Call) -> Completion<Value> {
    Ok(vm.peek(vm.global(), "[[WindowName]]").unwrap_or_else(|| vm.static_value("")))
}

/// This is why a global `var name = 1` holds a string.
fn set_name(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = vm.to_string(call.arg(0))?;
    vm.put_with(vm.global(), "[[WindowName]]", name, Attributes::HIDDEN);
    Ok(Value::UNDEFINED)
}

fn replace_event(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.create_data_property(vm.global(), "event", call.arg(0)).map(|_| Value::UNDEFINED)
}

fn get_handler(vm: &mut Vm, call: Call) -> Completion<Value> {
    let event = event_of_handler(vm, call);
    call_library(vm, "window", "getWindowHandler", &[event])
}

fn set_handler(vm: &mut Vm, call: Call) -> Completion<Value> {
    let event = event_of_handler(vm, call);
    call_library(vm, "window", "setWindowHandler", &[event, call.arg(0)])
}

fn event_of_handler(vm: &mut Vm, call: Call) -> Value {
    vm.static_value(call.callee().native().and_then(|native| native.name.strip_prefix("on")).unwrap_or_default())
}

/// `Window.prototype`, through which each element with an `id` is a global, unless something else has that name.
struct NamedElements;

trace_fields!(NamedElements);

impl ObjectData for NamedElements {
    fn class_name(&self) -> &'static str {
        "Object"
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Exotic for NamedElements {
    fn flags(&self) -> Flags {
        Flags::OPAQUE
    }

    fn intercepts(&self, key: PropertyKey) -> bool {
        key.as_name().is_some()
    }

    fn own_property(&self, vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Option<Property>> {
        let own = vm.ordinary_own_property(object, key)?;
        let Some(name) = key.as_name().filter(|_| own.is_none()) else { return Ok(own) };
        let element = dom::named_element(vm, &name.to_string())?;
        Ok(element.map(|element| Property::data(element, Attributes::HIDDEN)))
    }
}
