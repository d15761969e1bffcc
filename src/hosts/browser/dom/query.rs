//! CSS selectors: what the `selectors` crate needs to know of our tree.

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
use super::tree::{Kind, Node, NodeRef, same};

pub struct Selectors(SelectorList<Dialect>);

impl Selectors {
    pub fn parse(text: &str) -> Option<Selectors> {
        SelectorList::parse(&Dialect, &mut cssparser::Parser::new(text), ParseRelative::No).ok().map(Selectors)
    }

    /// Gives `search` a test for nodes. `scope` is what `:scope` means.
    pub fn with_test<T>(
        &self,
        scope: NodeRef,
        focused: Option<NodeRef>,
        search: impl FnOnce(&mut dyn FnMut(NodeRef) -> bool) -> T,
    ) -> T {
        let mut caches = SelectorCaches::default();
        let (mode, quirks, flags) = (MatchingMode::Normal, QuirksMode::NoQuirks, NeedsSelectorFlags::No);
        let mut context = MatchingContext::new(mode, None, &mut caches, quirks, flags, MatchingForInvalidation::No);
        context.scope_element = Candidate::of(scope).map(|scope| scope.opaque());
        context.extra_data = focused;
        search(&mut |node| Candidate::of(node).is_some_and(|own| matches_selector_list(&self.0, own, &mut context)))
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
    ("focus-within", |node, focused| successors(focused, |own| own.parent()).any(|own| same(own, node))),
    // The simulated user has no history, and no pointer that rests anywhere.
    ("visited", |_, _| false),
    ("hover", |_, _| false),
    ("active", |_, _| false),
];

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

impl selectors::Parser<'_> for Dialect {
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
        index.map(Pseudo).ok_or(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
    }
}

/// A node that is an element.
#[derive(Clone, Copy)]
struct Candidate(NodeRef);

impl Candidate {
    fn of(node: NodeRef) -> Option<Candidate> {
        node.element().map(|_| Candidate(node))
    }

    fn name(&self) -> &html5ever::QualName {
        &self.0.element().expect("a candidate is an element").name
    }

    fn nearest(start: Option<NodeRef>, step: fn(&Node) -> Option<NodeRef>) -> Option<Candidate> {
        successors(start, |node| step(node)).find_map(Candidate::of)
    }
}

impl fmt::Debug for Candidate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "<{}>", self.name().local)
    }
}

impl Element for Candidate {
    type Impl = Dialect;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new::<Node>(&self.0)
    }

    fn parent_element(&self) -> Option<Candidate> {
        self.0.parent().and_then(Candidate::of)
    }

    fn prev_sibling_element(&self) -> Option<Candidate> {
        Candidate::nearest(self.0.previous_sibling(), Node::previous_sibling)
    }

    fn next_sibling_element(&self) -> Option<Candidate> {
        Candidate::nearest(self.0.next_sibling(), Node::next_sibling)
    }

    fn first_element_child(&self) -> Option<Candidate> {
        Candidate::nearest(self.0.first_child(), Node::next_sibling)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.0.element().is_some_and(|element| element.is_html())
    }

    fn has_local_name(&self, name: &Word) -> bool {
        self.name().local == name.0
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.name().ns == *namespace
    }

    fn is_same_type(&self, other: &Candidate) -> bool {
        self.name().expanded() == other.name().expanded()
    }

    fn attr_matches(
        &self,
        _: &NamespaceConstraint<&Namespace>,
        name: &Word,
        test: &AttrSelectorOperation<&Word>,
    ) -> bool {
        self.0.attribute_is(&name.0, |value| test.eval_str(value))
    }

    fn has_id(&self, id: &Word, _: CaseSensitivity) -> bool {
        self.0.attribute_is("id", |own| *own == *id.0)
    }

    fn has_class(&self, name: &Word, _: CaseSensitivity) -> bool {
        self.0.attribute_is("class", |classes| classes.split_ascii_whitespace().any(|own| *own == *name.0))
    }

    fn match_non_ts_pseudo_class(&self, pseudo: &Pseudo, context: &mut MatchingContext<Dialect>) -> bool {
        PSEUDO_CLASSES[pseudo.0].1(self.0, context.extra_data)
    }

    fn is_link(&self) -> bool {
        is_link(self.0)
    }

    fn is_empty(&self) -> bool {
        let has_content =
            |child: NodeRef| child.element().is_some() || child.text().is_some_and(|text| !text.get().is_empty());
        !self.0.children().any(has_content)
    }

    fn is_root(&self) -> bool {
        self.0.parent().is_some_and(|parent| matches!(parent.kind, Kind::Document))
    }

    // The rest is for shadow trees, pseudo-elements and restyling, none of which exist here.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Candidate> {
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
