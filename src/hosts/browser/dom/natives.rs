//! `internal/browser/tree`: the tree, for the library's JavaScript. Most functions take a node first.

use std::cell::Cell;
use std::iter::once;
use std::rc::Rc;

use html5ever::QualName;

use super::parser::{self, PageParser};
use super::query::Selectors;
use super::tree::{self, Element, Kind, Node, NodeRef, descendants, qualified};
use super::{Dom, controls, markup, names};
use crate::heap::{JsString, MAX_STRING_LENGTH, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, method};

pub static NATIVES: Builtin = Builtin::object(
    "tree",
    &[
        method("definePrototype", 2, define_prototype),
        method("create", 2, create),
        method("createElement", 3, create_element),
        method("clone", 2, clone),
        method("takeNewWithHandlers", 0, |vm, _| {
            let nodes = Dom::of(vm).factory.with_handlers.take();
            Ok(array(vm, nodes))
        }),
        method("isNode", 1, |_, call| Ok(call.arg(0).downcast::<Node>().is_some().into())),
        method("type", 1, node_type),
        method("name", 1, name),
        method("namespace", 1, |vm, call| with_element(vm, call, |vm, own| Ok(vm.new_string(&own.name.ns).into()))),
        method("state", 1, state),
        method("parent", 1, |vm, call| follow(vm, call, Node::parent)),
        method("firstChild", 1, |vm, call| follow(vm, call, Node::first_child)),
        method("lastChild", 1, |vm, call| follow(vm, call, Node::last_child)),
        method("previous", 1, |vm, call| follow(vm, call, Node::previous_sibling)),
        method("next", 1, |vm, call| follow(vm, call, Node::next_sibling)),
        method("content", 1, |vm, call| follow(vm, call, Node::content)),
        method("root", 1, root),
        method("documentOf", 1, |vm, call| Ok(nullable(tree::document_of(node(vm, call, 0)?)))),
        method("childCount", 1, |vm, call| Ok(node(vm, call, 0)?.child_count.get().into())),
        method("elementCount", 1, |vm, call| Ok(node(vm, call, 0)?.element_count.get().into())),
        method("contains", 2, |vm, call| Ok(tree::contains(node(vm, call, 0)?, node(vm, call, 1)?).into())),
        method("children", 1, |vm, call| node(vm, call, 0).and_then(|node| list(vm, node.children()))),
        method("descendants", 1, |vm, call| node(vm, call, 0).and_then(|node| list(vm, descendants(node)))),
        method("insert", 3, insert),
        method("remove", 1, remove),
        method("version", 0, |vm, _| Ok(Dom::of(vm).version.get().into())),
        method("elementVersion", 0, |vm, _| Ok(Dom::of(vm).element_version.get().into())),
        method("childrenVersion", 1, |vm, call| Ok(node(vm, call, 0)?.version.get().into())),
        method("data", 1, |vm, call| Ok(nullable(node(vm, call, 0)?.data().map(Cell::get)))),
        method("setData", 2, set_data),
        method("textContent", 1, text_content),
        method("attribute", 2, attribute),
        method("attributeNames", 1, attribute_names),
        method("setAttribute", 3, set_attribute),
        method("value", 1, |vm, call| with_element(vm, call, |_, own| Ok(nullable(own.value.get())))),
        method("setValue", 2, |vm, call| change(vm, call, |own| own.value.set(call.arg(1).as_string()))),
        method("isChecked", 1, |vm, call| Ok(controls::is_checked(node(vm, call, 0)?).into())),
        method("setChecked", 2, |vm, call| change(vm, call, |own| own.checked.set(call.arg(1).as_bool()))),
        method("isDisabled", 1, |vm, call| Ok(controls::is_disabled(node(vm, call, 0)?).into())),
        method("hasStarted", 1, |vm, call| with_element(vm, call, |_, own| Ok(own.has_started.get().into()))),
        method("markStarted", 1, |vm, call| change(vm, call, |own| own.has_started.set(true))),
        method("focused", 0, |vm, _| Ok(nullable(Dom::of(vm).focused.get()))),
        method("setFocused", 1, |vm, call| Ok(nullable(Dom::of(vm).focused.replace(call.arg(0).downcast())))),
        method("document", 0, document),
        method("findById", 2, |vm, call| find_named(vm, call, "id")),
        method("findByName", 2, |vm, call| find_named(vm, call, "name")),
        method("findFirst", 2, |vm, call| find(vm, call, Search::First)),
        method("findAll", 2, |vm, call| find(vm, call, Search::All)),
        method("closest", 2, |vm, call| find(vm, call, Search::Closest)),
        method("matching", 2, |vm, call| find(vm, call, Search::Itself)),
        method("innerHTML", 1, |vm, call| serialize(vm, call, markup::inner_html)),
        method("outerHTML", 1, |vm, call| serialize(vm, call, markup::outer_html)),
        method("parseDocument", 2, parse_document),
        method("parseFragment", 2, parse_fragment),
        method("startPage", 2, start_page),
        method("continuePage", 1, continue_page),
        method("writeToPage", 1, write_to_page),
    ],
);

fn node(vm: &mut Vm, call: Call, index: usize) -> Completion<NodeRef> {
    call.arg(index).downcast().ok_or_else(|| vm.type_error("Illegal invocation"))
}

fn with_element(
    vm: &mut Vm,
    call: Call,
    read: impl FnOnce(&mut Vm, &Element) -> Completion<Value>,
) -> Completion<Value> {
    match node(vm, call, 0)?.element() {
        Some(element) => read(vm, element),
        None => Err(vm.type_error("Illegal invocation")),
    }
}

fn change(vm: &mut Vm, call: Call, edit: impl FnOnce(&Element)) -> Completion<Value> {
    Dom::changing(vm);
    with_element(vm, call, |_, element| {
        edit(element);
        Ok(Value::UNDEFINED)
    })
}

fn follow(vm: &mut Vm, call: Call, link: fn(&Node) -> Option<NodeRef>) -> Completion<Value> {
    node(vm, call, 0).map(|node| nullable(link(&node)))
}

fn nullable(value: Option<impl Into<Value>>) -> Value {
    value.map_or(Value::NULL, Into::into)
}

fn array(vm: &mut Vm, nodes: impl IntoIterator<Item = NodeRef>) -> Value {
    vm.new_array_from(nodes.into_iter().map(Value::from)).into()
}

fn list(vm: &mut Vm, nodes: impl Iterator<Item = NodeRef>) -> Completion<Value> {
    let nodes: Vec<_> = nodes.collect();
    vm.charge(nodes.len())?;
    Ok(array(vm, nodes))
}

/// `(name, prototype)`, with the names of `Factory::shapes`.
fn define_prototype(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (name, shape) = (vm.to_text(call.arg(0))?, vm.empty_shape(call.arg(1).as_object()));
    Dom::of(vm).factory.shapes.borrow_mut().insert(name, shape);
    Ok(Value::UNDEFINED)
}

const ELEMENT: i32 = 1;
const TEXT: i32 = 3;
const COMMENT: i32 = 8;
const DOCUMENT: i32 = 9;
const DOCTYPE: i32 = 10;
const FRAGMENT: i32 = 11;

/// `(nodeType, data)`
fn create(vm: &mut Vm, call: Call) -> Completion<Value> {
    let kind = match call.arg(0).as_int() {
        Some(TEXT) => Kind::Text(vm.to_string(call.arg(1))?.into()),
        Some(COMMENT) => Kind::Comment(vm.to_string(call.arg(1))?.into()),
        Some(DOCUMENT) => return Ok(Dom::of(vm).factory.new_document().into()),
        _ => Kind::Fragment,
    };
    Ok(Dom::of(vm).factory.new_node(kind).into())
}

fn node_type(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(Value::int(match node(vm, call, 0)?.kind {
        Kind::Element(_) => ELEMENT,
        Kind::Text(_) => TEXT,
        Kind::Comment(_) => COMMENT,
        Kind::Document(_) => DOCUMENT,
        Kind::Doctype(_) => DOCTYPE,
        Kind::Fragment => FRAGMENT,
    }))
}

/// `(namespace, name)`
fn create_element(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = QualName::new(None, vm.to_text(call.arg(0))?.into(), vm.to_text(call.arg(1))?.into());
    Ok(Dom::of(vm).factory.new_element(name, Vec::new()).into())
}

/// `(node, isDeep)`
fn clone(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (node, factory) = (node(vm, call, 0)?, &Dom::of(vm).factory);
    let (copy, count) = if call.arg(1).is_truthy() { factory.copy_deeply(node) } else { (factory.copy(node), 1) };
    vm.charge(count).map(|()| copy.into())
}

fn name(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = match &node(vm, call, 0)?.kind {
        Kind::Element(element) => qualified(&element.name),
        Kind::Doctype(name) => name.clone(),
        Kind::Text(_) => "#text".to_owned(),
        Kind::Comment(_) => "#comment".to_owned(),
        Kind::Document(_) => "#document".to_owned(),
        Kind::Fragment => "#document-fragment".to_owned(),
    };
    Ok(vm.new_string(&name).into())
}

fn state(vm: &mut Vm, call: Call) -> Completion<Value> {
    let node = node(vm, call, 0)?;
    if node.state.get().is_undefined() {
        node.state.set(vm.new_object_with_prototype(None).into());
    }
    Ok(node.state.get())
}

fn root(vm: &mut Vm, call: Call) -> Completion<Value> {
    let node = node(vm, call, 0)?;
    Ok(tree::document_of(node).or_else(|| node.ancestors().last()).unwrap_or(node).into())
}

/// `(parent, node, next)`
fn insert(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (parent, child, next) = (node(vm, call, 0)?, node(vm, call, 1)?, call.arg(2).downcast::<Node>());
    let is_sibling =
        |next: NodeRef| !tree::same(next, child) && next.parent().is_some_and(|own| tree::same(own, parent));
    if tree::contains(child, parent) || !next.is_none_or(is_sibling) {
        return Err(vm.type_error("The tree was changed while a node was being inserted"));
    }
    moving(vm, child);
    vm.charge(tree::insert(parent, child, next)).map(|()| Value::UNDEFINED)
}

fn remove(vm: &mut Vm, call: Call) -> Completion<Value> {
    let node = node(vm, call, 0)?;
    let count = tree::detach(node);
    moving(vm, node).focused.update(|focused| focused.filter(|&focused| tree::document_of(focused).is_some()));
    vm.charge(count).map(|()| Value::UNDEFINED)
}

fn moving(vm: &mut Vm, node: NodeRef) -> Rc<Dom> {
    if node.element().is_some() { Dom::changing_elements(vm) } else { Dom::changing(vm) }
}

fn set_data(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = vm.to_string(call.arg(1))?;
    Dom::changing(vm);
    node(vm, call, 0)?.data().inspect(|data| data.set(text));
    Ok(Value::UNDEFINED)
}

fn text_content(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut text: JsString = vm.new_string("");
    for node in descendants(node(vm, call, 0)?) {
        vm.charge(1)?;
        text = node.text().map_or(Ok(text), |data| vm.concat(text, data.get()))?;
    }
    Ok(text.into())
}

fn attribute(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = vm.to_text(call.arg(1))?;
    with_element(vm, call, |vm, element| Ok(nullable(element.with_attribute(&name, |value| vm.new_string(value)))))
}

fn attribute_names(vm: &mut Vm, call: Call) -> Completion<Value> {
    with_element(vm, call, |vm, element| {
        let names: Vec<Value> =
            element.attributes.borrow().iter().map(|(name, _)| vm.new_string(name).into()).collect();
        Ok(vm.new_array(&names).into())
    })
}

/// `(element, name, value)`, where `null` removes it.
fn set_attribute(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.reserve(call.arg(2).as_string().map_or(0, |value| value.len()))?;
    let (name, value) = (vm.to_text(call.arg(1))?, call.arg(2).as_string().map(|value| value.to_string()));
    vm.heap.note_growth(name.len() + value.as_ref().map_or(0, String::len));
    Dom::changing(vm);
    tree::set_attribute(node(vm, call, 0)?, name, value);
    Ok(Value::UNDEFINED)
}

fn document(vm: &mut Vm, _: Call) -> Completion<Value> {
    let dom = Dom::of(vm);
    dom.document.update(|document| document.or_else(|| Some(dom.factory.new_document())));
    Ok(nullable(dom.document.get()))
}

/// `(root, value)`
fn find_named(vm: &mut Vm, call: Call, attribute: &str) -> Completion<Value> {
    let (root, value) = (node(vm, call, 0)?, vm.to_text(call.arg(1))?);
    names::find(vm, root, attribute, &value).map(nullable)
}

enum Search {
    First,
    All,
    Closest,
    Itself,
}

/// `(node, selectors)`. It gives `undefined` if the selectors are not valid.
fn find(vm: &mut Vm, call: Call, search: Search) -> Completion<Value> {
    let (scope, text) = (node(vm, call, 0)?, vm.to_text(call.arg(1))?);
    let Some(selectors) = Selectors::parse(vm, &text)? else { return Ok(Value::UNDEFINED) };
    let plain_id =
        text.strip_prefix('#').filter(|id| id.chars().all(|own| own.is_alphanumeric() || "-_".contains(own)));
    Ok(match (search, plain_id) {
        (Search::First, Some(id)) => nullable(names::find(vm, scope, "id", id)?),
        (Search::First, None) => nullable(selectors.filter(vm, descendants(scope), scope, 1)?.pop()),
        (Search::All, _) => selectors.filter(vm, descendants(scope), scope, usize::MAX).map(|all| array(vm, all))?,
        (Search::Closest, _) => nullable(selectors.filter(vm, once(scope).chain(scope.ancestors()), scope, 1)?.pop()),
        (Search::Itself, _) => (!selectors.filter(vm, once(scope), scope, 1)?.is_empty()).into(),
    })
}

fn serialize(vm: &mut Vm, call: Call, write: fn(NodeRef, usize) -> Option<String>) -> Completion<Value> {
    let html = write(node(vm, call, 0)?, MAX_STRING_LENGTH.min(vm.options().max_memory));
    let html = html.ok_or_else(|| vm.invalid_string_length())?;
    vm.charge(html.len())?;
    Ok(vm.new_string(&html).into())
}

/// A few characters can stand for a whole node.
fn read_markup(vm: &mut Vm, html: Value) -> Completion<String> {
    let html = vm.to_text(html)?;
    vm.reserve(html.len() + html.matches('<').count() * size_of::<Node>()).map(|()| html)
}

/// `(document, html)`
fn parse_document(vm: &mut Vm, call: Call) -> Completion<Value> {
    let html = read_markup(vm, call.arg(1))?;
    let (factory, document) = (Dom::changing_elements(vm).factory.clone(), node(vm, call, 0)?);
    parser::parse_document(vm, factory, document, &html).map(|()| call.arg(0))
}

/// `(context, html)`
fn parse_fragment(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (context, html) = (node(vm, call, 0)?, read_markup(vm, call.arg(1))?);
    let factory = Dom::of(vm).factory.clone();
    with_element(vm, call, |vm, _| parser::parse_fragment(vm, factory, context, &html).map(Value::from))
}

/// `(document, html)`
fn start_page(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (html, dom) = (read_markup(vm, call.arg(1))?, Dom::of(vm));
    dom.parser.replace(Some(PageParser::new(dom.factory.clone(), node(vm, call, 0)?, &html)));
    Ok(Value::UNDEFINED)
}

/// `(written)`. It gives the new nodes, and the script that it stopped at, or `null` at the end of the page.
fn continue_page(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (written, dom) = (read_markup(vm, call.arg(0))?, Dom::changing_elements(vm));
    let parser = dom.parser.take();
    let script = parser.as_ref().map_or(Ok(None), |parser| parser.next_script(vm, &written))?;
    let inserted = array(vm, parser.iter().flat_map(PageParser::take_insertions));
    dom.parser.replace(parser.filter(|_| script.is_some()));
    Ok(vm.new_record([("inserted", inserted), ("script", nullable(script))]).into())
}

/// `(written)`. It gives the new nodes, the script that it stopped at, if any, and the rest of the markup.
fn write_to_page(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (written, dom) = (read_markup(vm, call.arg(0))?, Dom::changing_elements(vm));
    let parser = dom.parser.borrow();
    let (script, rest) = parser.as_ref().map(|parser| parser.write(vm, &written)).transpose()?.unwrap_or_default();
    let (inserted, rest) = (array(vm, parser.iter().flat_map(PageParser::take_insertions)), vm.new_string(&rest));
    Ok(vm.new_record([("inserted", inserted), ("script", nullable(script)), ("rest", rest.into())]).into())
}
