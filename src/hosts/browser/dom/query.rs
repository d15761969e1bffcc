//! CSS selectors: what the `selectors` crate needs to know of our tree.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::iter::successors;

use cssparser::{ParseError, ToCss};
use html5ever::{LocalName, Namespace};
use precomputed_hash::PrecomputedHash;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::{MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode};
use selectors::matching::{ElementSelectorFlags, SelectorCaches, matches_selector_list};
use selectors::parser::{NonTSPseudoClass, ParseRelative, PseudoElement, SelectorParseErrorKind};
use selectors::{Element, OpaqueElement, SelectorImpl, SelectorList};

use super::controls::{can_be_disabled, is_checked, is_disabled};
use super::tree::{Kind, Node, NodeRef, contains, same};
use super::{Dom, MOST_LEVELS};
use crate::hosts::browser::unsupported;
use crate::runtime::{Completion, Vm};

/// A test may walk far, so the limits are checked often.
const STEPS_PER_MATCH: usize = 32;

pub struct Selectors(SelectorList<Dialect>);

impl Selectors {
    /// Gives `None` for text that Chromium refuses too, and throws for what only we lack.
    pub fn parse(vm: &mut Vm, text: &str) -> Completion<Option<Selectors>> {
        let reader = Reader::default();
        let list = SelectorList::parse(&reader, &mut cssparser::Parser::new(text), ParseRelative::No);
        match reader.lacking.take() {
            Some(name) => Err(unsupported(vm, &format!("The selector {name}"))),
            None => Ok(list.ok().map(Selectors)),
        }
    }

    /// The candidates that match, as far as the first `most`. `scope` is what `:scope` means.
    pub fn filter(
        &self,
        vm: &mut Vm,
        candidates: impl Iterator<Item = NodeRef>,
        scope: NodeRef,
        most: usize,
    ) -> Completion<Vec<NodeRef>> {
        let (mut caches, has_strayed, mut found) = (SelectorCaches::default(), Cell::new(false), Vec::new());
        let (mode, quirks, flags) = (MatchingMode::Normal, QuirksMode::NoQuirks, NeedsSelectorFlags::No);
        let mut context = MatchingContext::new(mode, None, &mut caches, quirks, flags, MatchingForInvalidation::No);
        let start_at = |node: NodeRef| node.element().map(|_| Candidate { node, levels: 0, has_strayed: &has_strayed });
        context.scope_element = start_at(scope).map(|scope| scope.opaque());
        context.extra_data = Dom::of(vm).focused.get();
        for node in candidates {
            vm.charge(STEPS_PER_MATCH)?;
            found.extend(start_at(node).filter(|&own| matches_selector_list(&self.0, own, &mut context)).map(|_| node));
            if has_strayed.get() {
                return Err(vm.range_error(format_args!("A selector cannot look more than {MOST_LEVELS} levels away")));
            }
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }
}

#[derive(Clone, Debug)]
struct Dialect;

impl SelectorImpl for Dialect {
    /// The element that has the focus.
    type ExtraMatchingData<'a> = Option<NodeRef>;
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = Pseudo;
    type PseudoElement = Pseudo;
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Word(LocalName);

impl From<&str> for Word {
    fn from(text: &str) -> Word {
        Word(text.into())
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Word {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, output)
    }
}

impl PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

/// It gets the element, and the one that has the focus.
type PseudoTest = fn(NodeRef, Option<NodeRef>) -> bool;

/// The crate itself knows those that depend only on the shape of the tree.
static PSEUDO_CLASSES: &[(&str, PseudoTest)] = &[
    ("checked", |node, _| is_checked(node)),
    ("disabled", |node, _| is_disabled(node)),
    ("enabled", |node, _| can_be_disabled(node) && !is_disabled(node)),
    ("required", |node, _| is_field(node) && node.has_attribute("required")),
    ("optional", |node, _| is_field(node) && !node.has_attribute("required")),
    ("link", |node, _| is_link(node)),
    ("any-link", |node, _| is_link(node)),
    ("focus", has_focus),
    ("focus-visible", has_focus),
    ("focus-within", |node, focused| focused.is_some_and(|focused| contains(node, focused))),
    // The simulated user has no history, and no pointer that rests anywhere.
    ("visited", |_, _| false),
    ("hover", |_, _| false),
    ("active", |_, _| false),
];

/// The other pseudo-classes that a page is likely to use.
const LACKING: &str = "valid invalid user-valid user-invalid in-range out-of-range read-only read-write default \
    indeterminate placeholder-shown autofill target defined open modal popover-open fullscreen lang dir state";

fn is_field(node: NodeRef) -> bool {
    ["input", "select", "textarea"].iter().any(|name| node.is_tag(name))
}

fn is_link(node: NodeRef) -> bool {
    (node.is_tag("a") || node.is_tag("area")) && node.has_attribute("href")
}

fn has_focus(node: NodeRef, focused: Option<NodeRef>) -> bool {
    focused.is_some_and(|focused| same(focused, node))
}

/// An index into `PSEUDO_CLASSES`.
#[derive(Clone, PartialEq, Eq)]
struct Pseudo(usize);

impl ToCss for Pseudo {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, ":{}", PSEUDO_CLASSES[self.0].0)
    }
}

impl PseudoElement for Pseudo {}

impl NonTSPseudoClass for Pseudo {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        false
    }
}

#[derive(Default)]
struct Reader {
    /// An error would not do, since `:is()` passes over those.
    lacking: RefCell<Option<String>>,
}

impl Reader {
    fn refuse(&self, colons: &str, name: &str) -> ParseError<SelectorParseErrorKind> {
        if colons == "::" || LACKING.split(' ').any(|own| own.eq_ignore_ascii_case(name)) {
            self.lacking.replace(Some(format!("{colons}{name}")));
        }
        ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement)
    }
}

impl<'i> selectors::Parser<'i> for Reader {
    type Impl = Dialect;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Pseudo, ParseError<Self::Error>> {
        let index = PSEUDO_CLASSES.iter().position(|(own, _)| own.eq_ignore_ascii_case(name));
        index.map(Pseudo).ok_or_else(|| self.refuse(":", name))
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        _: &mut cssparser::Parser<'i>,
        _: bool,
    ) -> Result<Pseudo, ParseError<Self::Error>> {
        Err(self.refuse(":", name))
    }

    fn parse_pseudo_element(&self, name: &str) -> Result<Pseudo, ParseError<Self::Error>> {
        Err(self.refuse("::", name))
    }
}

/// An element that a test has come to.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    node: NodeRef,
    /// How many times the test went up or down to get here. The crate recurses on the way down.
    levels: usize,
    /// Set when a test is kept from going beyond `MOST_LEVELS`, which makes its answer worthless.
    has_strayed: &'a Cell<bool>,
}

impl Candidate<'_> {
    fn name(&self) -> &html5ever::QualName {
        &self.node.element().expect("a candidate is an element").name
    }

    /// The first element among `start` and the nodes that `step` leads to.
    fn nearest(self, start: Option<NodeRef>, step: fn(&Node) -> Option<NodeRef>) -> Option<Self> {
        let node = successors(start, |node| step(node)).find(|node| node.element().is_some())?;
        Some(Candidate { node, ..self })
    }

    fn on_another_level(self) -> Option<Self> {
        self.has_strayed.update(|has_strayed| has_strayed || self.levels == MOST_LEVELS);
        (!self.has_strayed.get()).then_some(Candidate { levels: self.levels + 1, ..self })
    }
}

impl fmt::Debug for Candidate<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "<{}>", self.name().local)
    }
}

impl Element for Candidate<'_> {
    type Impl = Dialect;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new::<Node>(&self.node)
    }

    fn parent_element(&self) -> Option<Self> {
        self.nearest(self.node.parent(), |_| None)?.on_another_level()
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.nearest(self.node.previous_sibling(), Node::previous_sibling)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.nearest(self.node.next_sibling(), Node::next_sibling)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.nearest(self.node.first_child(), Node::next_sibling)?.on_another_level()
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.node.element().is_some_and(|element| element.is_html())
    }

    fn has_local_name(&self, name: &Word) -> bool {
        self.name().local == name.0
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.name().ns == *namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.name().expanded() == other.name().expanded()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Namespace>,
        name: &Word,
        test: &AttrSelectorOperation<&Word>,
    ) -> bool {
        self.node.attribute_is(&name.0, |value| test.eval_str(value))
    }

    fn has_id(&self, id: &Word, _: CaseSensitivity) -> bool {
        self.node.attribute_is("id", |own| *own == *id.0)
    }

    fn has_class(&self, name: &Word, _: CaseSensitivity) -> bool {
        self.node.attribute_is("class", |classes| classes.split_ascii_whitespace().any(|own| *own == *name.0))
    }

    fn match_non_ts_pseudo_class(&self, pseudo: &Pseudo, context: &mut MatchingContext<Dialect>) -> bool {
        PSEUDO_CLASSES[pseudo.0].1(self.node, context.extra_data)
    }

    fn is_link(&self) -> bool {
        is_link(self.node)
    }

    fn is_empty(&self) -> bool {
        let has_content =
            |child: NodeRef| child.element().is_some() || child.text().is_some_and(|text| !text.get().is_empty());
        !self.node.children().any(has_content)
    }

    fn is_root(&self) -> bool {
        self.node.parent().is_some_and(|parent| matches!(parent.kind, Kind::Document(_)))
    }

    // The rest is for shadow trees, pseudo-elements and restyling, none of which exist here.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Pseudo, _: &mut MatchingContext<Dialect>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Word) -> bool {
        false
    }

    fn imported_part(&self, _: &Word) -> Option<Word> {
        None
    }

    fn is_part(&self, _: &Word) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
