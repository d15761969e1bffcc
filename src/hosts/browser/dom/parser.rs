//! Lets html5ever build our tree, a page one script at a time.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::buffer_queue::BufferQueue;
use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::TokenizerOpts;
use html5ever::{Attribute, ParseOpts, Parser, QualName, TokenizerResult, driver};

use super::MOST_LEVELS;
use super::factory::Factory;
use super::tree::{self, Kind, NodeRef, qualified};
use crate::heap::{Trace, Tracer};
use crate::runtime::{Completion, Vm};

/// A tag may cost a walk over all the open elements, so markup is read in pieces with a check of the limits after each.
const PIECE_BYTES: usize = 1024;
const STEPS_PER_BYTE: usize = 16;

/// Fills an empty document. Its scripts never run.
pub fn parse_document(vm: &mut Vm, factory: Rc<Factory>, document: NodeRef, html: &str) -> Completion<()> {
    PageParser(driver::parse_document(Builder::new(factory, document, false), options())).read_all(vm, html)
}

/// The nodes that `html` stands for inside the element `context`, in a new fragment. Its scripts never run.
pub fn parse_fragment(vm: &mut Vm, factory: Rc<Factory>, context: NodeRef, html: &str) -> Completion<NodeRef> {
    let (document, fragment) = (factory.new_document(), factory.new_node(Kind::Fragment));
    let builder = Builder::new(factory, document, false);
    PageParser(driver::parse_fragment_for_element(builder, options(), context, true, None)).read_all(vm, html)?;
    document.first_child().inspect(|root| move_children(root, fragment));
    Ok(fragment)
}

/// Left on, it would drop a U+FEFF at the start of any piece.
fn options() -> ParseOpts {
    ParseOpts { tokenizer: TokenizerOpts { discard_bom: false, ..TokenizerOpts::default() }, ..ParseOpts::default() }
}

fn move_children(from: &NodeRef, to: NodeRef) {
    while let Some(child) = from.first_child() {
        tree::insert(to, child, None);
    }
}

fn drain(input: &BufferQueue) -> String {
    std::iter::from_fn(|| input.pop_front()).map(String::from).collect()
}

pub struct PageParser(Parser<Builder>);

impl PageParser {
    pub fn new(factory: Rc<Factory>, document: NodeRef, html: &str) -> PageParser {
        let parser = driver::parse_document(Builder::new(factory, document, true), options());
        parser.input_buffer.push_back(html.trim_start_matches('\u{feff}').into());
        PageParser(parser)
    }

    /// Parses `written` and then the page, as far as the end of the next script. With no script left, it ends.
    pub fn next_script(&self, vm: &mut Vm, written: &str) -> Completion<Option<NodeRef>> {
        self.0.input_buffer.push_front(written.into());
        let script = self.feed(vm, &self.0.input_buffer)?;
        if script.is_none() {
            self.0.tokenizer.end();
        }
        Ok(script)
    }

    fn read_all(&self, vm: &mut Vm, html: &str) -> Completion<()> {
        self.0.input_buffer.push_back(html.into());
        while self.next_script(vm, "")?.is_some() {}
        Ok(())
    }

    /// Parses `written` alone, at the point that the page has reached. Gives its first script, and what follows that.
    pub fn write(&self, vm: &mut Vm, written: &str) -> Completion<(Option<NodeRef>, String)> {
        let input = BufferQueue::default();
        input.push_back(written.into());
        Ok((self.feed(vm, &input)?, drain(&input)))
    }

    fn feed(&self, vm: &mut Vm, input: &BufferQueue) -> Completion<Option<NodeRef>> {
        let piece = BufferQueue::default();
        while let Some(mut text) = input.pop_front() {
            let length = text.floor_char_boundary(PIECE_BYTES) as u32;
            piece.push_back(text.subtendril(0, length));
            text.pop_front(length);
            input.push_front(text);
            let result = self.0.tokenizer.feed(&piece);
            let unread = if matches!(result, TokenizerResult::Done) { String::new() } else { drain(&piece) };
            vm.charge((length as usize).saturating_sub(unread.len()) * STEPS_PER_BYTE)?;
            self.check_depth(vm)?;
            input.push_front(unread.into());
            if let TokenizerResult::Script(script) = result {
                return Ok(Some(script));
            }
        }
        Ok(None)
    }

    /// html5ever does not say how many elements are open, but they are nearly all of the nodes that it holds.
    fn check_depth(&self, vm: &mut Vm) -> Completion<()> {
        let mut held = 0;
        self.for_each_held(|_| held += 1);
        if held > MOST_LEVELS {
            return Err(vm.range_error("The markup nests its elements too deeply"));
        }
        Ok(())
    }

    fn for_each_held(&self, visit: impl FnMut(NodeRef)) {
        struct Visitor<F>(RefCell<F>);
        impl<F: FnMut(NodeRef)> html5ever::interface::Tracer for Visitor<F> {
            type Handle = NodeRef;
            fn trace_handle(&self, node: &NodeRef) {
                self.0.borrow_mut()(*node);
            }
        }
        self.0.tokenizer.sink.trace_handles(&Visitor(visit.into()));
    }

    /// The nodes that have entered the tree since the last call.
    pub fn take_insertions(&self) -> Vec<NodeRef> {
        self.builder().insertions.take()
    }

    fn builder(&self) -> &Builder {
        &self.0.tokenizer.sink.sink
    }
}

impl Trace for PageParser {
    fn trace(&self, tracer: &mut Tracer) {
        self.builder().insertions.trace(tracer);
        self.for_each_held(|node| node.trace(tracer));
    }
}

struct Builder {
    factory: Rc<Factory>,
    document: NodeRef,
    is_page: bool,
    insertions: RefCell<Vec<NodeRef>>,
}

impl Builder {
    fn new(factory: Rc<Factory>, document: NodeRef, is_page: bool) -> Builder {
        Builder { factory, document, is_page, insertions: RefCell::default() }
    }

    fn insert(&self, parent: NodeRef, child: NodeOrText<NodeRef>, next: Option<NodeRef>) {
        let node = match child {
            // A script may have moved the open elements about, and the tree must not become a ring.
            NodeOrText::AppendNode(node) if tree::contains(node, parent) => return,
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => {
                let (heap, previous) =
                    (&self.factory.heap, next.map_or(parent.last_child(), |next| next.previous_sibling()));
                let text = heap.new_str(&text);
                if let Some(data) = previous.as_deref().and_then(|previous| previous.text())
                    && let Some(joined) = heap.concat(data.get(), text)
                {
                    return data.set(joined);
                }
                self.factory.new_node(Kind::Text(Cell::new(text)))
            }
        };
        tree::insert(parent, node, next);
        if self.is_page {
            self.insertions.borrow_mut().push(node);
        }
    }
}

fn to_pair(attribute: Attribute) -> (String, String) {
    (qualified(&attribute.name), attribute.value.into())
}

impl TreeSink for Builder {
    type Handle = NodeRef;
    type Output = ();
    type ElemName<'a> = &'a QualName;

    fn finish(self) {}

    /// Every text is some document.
    fn parse_error(&self, _: Cow<'static, str>) {}

    /// Quirks are a matter of layout.
    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn get_document(&self) -> NodeRef {
        self.document
    }

    fn elem_name<'a>(&'a self, node: &'a NodeRef) -> &'a QualName {
        &node.element().expect("the parser asks only about elements").name
    }

    fn get_template_contents(&self, template: &NodeRef) -> NodeRef {
        template.content().unwrap_or(*template)
    }

    fn same_node(&self, one: &NodeRef, other: &NodeRef) -> bool {
        tree::same(*one, *other)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> NodeRef {
        let node = self.factory.new_element(name, attributes.into_iter().map(to_pair).collect());
        node.element().inspect(|element| element.has_started.set(!self.is_page));
        node
    }

    fn create_comment(&self, text: StrTendril) -> NodeRef {
        self.factory.new_node(Kind::Comment(Cell::new(self.factory.heap.new_str(&text))))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> NodeRef {
        self.create_comment(data)
    }

    fn append(&self, parent: &NodeRef, child: NodeOrText<NodeRef>) {
        self.insert(*parent, child, None);
    }

    fn append_before_sibling(&self, sibling: &NodeRef, child: NodeOrText<NodeRef>) {
        if let Some(parent) = sibling.parent() {
            self.insert(parent, child, Some(*sibling));
        }
    }

    fn append_based_on_parent_node(&self, table: &NodeRef, fallback: &NodeRef, child: NodeOrText<NodeRef>) {
        if table.parent().is_some() { self.append_before_sibling(table, child) } else { self.append(fallback, child) }
    }

    fn append_doctype_to_document(&self, name: StrTendril, _: StrTendril, _: StrTendril) {
        tree::insert(self.document, self.factory.new_node(Kind::Doctype(name.into())), None);
    }

    fn add_attrs_if_missing(&self, node: &NodeRef, attributes: Vec<Attribute>) {
        let missing = attributes.into_iter().map(to_pair).filter(|(name, _)| !node.has_attribute(name));
        for (name, value) in missing {
            if name.starts_with("on") {
                self.factory.with_handlers.borrow_mut().push(*node);
            }
            tree::set_attribute(*node, name, Some(value));
        }
    }

    fn remove_from_parent(&self, node: &NodeRef) {
        tree::detach(*node);
    }

    fn reparent_children(&self, node: &NodeRef, parent: &NodeRef) {
        move_children(node, *parent);
    }

    fn allow_declarative_shadow_roots(&self, _: &NodeRef) -> bool {
        false
    }
}
