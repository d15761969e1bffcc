// `Element` and `HTMLElement`
'use strict';

const page = require('internal/browser/page');
const tree = require('internal/browser/tree');
const { defineHandlers, hooks } = require('internal/web/event_target');
const { requireArguments } = require('internal/web/interfaces');
const { Node, parentMembers, childMembers } = require('internal/browser/node');
const { listOf, watching } = require('internal/browser/collections');
const { newAttributeMap, newClassList, newDataset, reflect } = require('internal/browser/attributes');
const {
  newText,
  insert,
  replace,
  replaceAll,
  gather,
  setAttribute,
  parseFragment,
} = require('internal/browser/mutation');
const {
  HTML,
  defineNodes,
  defineAccessor,
  defineLacking,
  mixIn,
  fail,
  select,
  requireNode,
  isElement,
  isTag,
  splitOnSpaces,
  textOrEmpty,
} = require('internal/browser/bindings');

const isHTML = (element) => tree.namespace(element) === HTML;
const attributeName = (element, name) => (isHTML(element) ? `${name}`.toLowerCase() : `${name}`);

const styles = () => require('internal/browser/style');
const focus = () => require('internal/browser/focus');
const activation = () => require('internal/browser/activation');

class Element extends Node {
  get tagName() {
    return isHTML(this) ? tree.name(this).toUpperCase() : tree.name(this);
  }
  get localName() {
    return tree.name(this);
  }
  get namespaceURI() {
    return tree.namespace(this) || null;
  }
  get shadowRoot() {
    return null;
  }
  get attributes() {
    return (tree.state(this).attributes ??= newAttributeMap(this));
  }
  get dataset() {
    return (tree.state(this).dataset ??= newDataset(this));
  }
  get classList() {
    return (tree.state(this).classList ??= newClassList(this));
  }
  set classList(value) {
    this.className = value;
  }
  get style() {
    return (tree.state(this).style ??= styles().newStyle(this));
  }
  set style(value) {
    this.style.cssText = value;
  }
  get innerHTML() {
    return tree.innerHTML(this);
  }
  get outerHTML() {
    return tree.outerHTML(this);
  }

  set innerHTML(html) {
    replaceAll('Element.innerHTML', tree.content(this) ?? this, parseFragment(this, textOrEmpty(html)));
  }

  set outerHTML(html) {
    const parent = tree.parent(this);
    if (parent) replace('Element.outerHTML', parent, parseInside(parent, textOrEmpty(html)), this);
  }

  getAttribute(name) {
    return tree.attribute(this, attributeName(this, name));
  }
  getAttributeNames() {
    return tree.attributeNames(this);
  }
  getAttributeNode(name) {
    return this.attributes.getNamedItem(attributeName(this, name));
  }
  hasAttribute(name) {
    return this.getAttribute(name) !== null;
  }
  hasAttributes() {
    return tree.attributeNames(this).length > 0;
  }
  removeAttribute(name) {
    setAttribute(this, attributeName(this, name), null);
  }
  getAttributeNS(_namespace, name) {
    return tree.attribute(this, name);
  }
  setAttributeNS(_namespace, name, value) {
    setAttribute(this, `${name}`, `${value}`);
  }
  removeAttributeNS(_namespace, name) {
    setAttribute(this, `${name}`, null);
  }

  setAttribute(name, value) {
    requireArguments(arguments.length, 'Element.setAttribute', 'name', 'value');
    if (!/^[^\s/>=\0]+$/.test(name)) {
      fail('Element.setAttribute', `'${name}' is not a valid attribute name.`, 'InvalidCharacterError');
    }
    setAttribute(this, attributeName(this, name), `${value}`);
  }

  toggleAttribute(name, force = !this.hasAttribute(name)) {
    if (!force) this.removeAttribute(name);
    else if (!this.hasAttribute(name)) this.setAttribute(name, '');
    return !!force;
  }

  matches(selectors) {
    return select(tree.matching, 'Element.matches', this, selectors);
  }
  closest(selectors) {
    return select(tree.closest, 'Element.closest', this, selectors);
  }

  insertAdjacentElement(where, element) {
    return insertAdjacent('insertAdjacentElement', this, where, () =>
      requireNode('Element.insertAdjacentElement', 2, element),
    );
  }

  insertAdjacentText(where, text) {
    insertAdjacent('insertAdjacentText', this, where, () => newText(text));
  }
  insertAdjacentHTML(where, html) {
    if (insertAdjacent('insertAdjacentHTML', this, where, (parent) => parseInside(parent, html))) return;
    fail('Element.insertAdjacentHTML', 'The element has no parent.', 'NoModificationAllowedError');
  }

  focus() {
    focus().focus(this);
  }
  blur() {
    focus().blur(this);
  }

  // With no layout, every box is empty and nothing can scroll.
  getBoundingClientRect() {
    return { x: 0, y: 0, width: 0, height: 0, top: 0, right: 0, bottom: 0, left: 0 };
  }
  getClientRects() {
    return this.checkVisibility() ? [this.getBoundingClientRect()] : [];
  }
  checkVisibility() {
    return styles().isDisplayed(this);
  }
  scrollIntoView() {}
  scrollTo() {}
  scrollBy() {}

  [hooks.activate](event, isFromHost) {
    return event.type === 'click' ? activation().startActivation(this, event, isFromHost) : undefined;
  }
}

function parseInside(parent, html) {
  return parseFragment(isElement(parent) && !isTag(parent, 'html') ? parent : tree.createElement(HTML, 'body'), html);
}

/** @param {(parent: Node) => Node} makeNode */
function insertAdjacent(method, element, where, makeNode) {
  const places = {
    __proto__: null,
    beforebegin: [tree.parent(element), element],
    afterbegin: [element, tree.firstChild(element)],
    beforeend: [element, null],
    afterend: [tree.parent(element), tree.next(element)],
  };
  const choices = "'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'";
  const complaint = `The value provided ('${where}') is not one of ${choices}.`;
  const [parent, next] = places[`${where}`.toLowerCase()] ?? fail(`Element.${method}`, complaint, 'SyntaxError');
  return parent && insert(`Element.${method}`, parent, makeNode(parent), next);
}

const toIdentifier = (name) => name.replace(/^\d|[^a-z\d]/giu, (odd) => `\\${odd.codePointAt(0).toString(16)} `);
const NOTHING = ':not(*)';

/** What documents have too. */
const searchMembers = {
  getElementsByTagName(name) {
    return listOf(this, name === '*' ? name : toIdentifier(`${name}`) || NOTHING);
  },

  getElementsByClassName(names) {
    const selectors = splitOnSpaces(`${names}`).map((name) => `.${toIdentifier(name)}`);
    return listOf(this, selectors.join('') || NOTHING, watching('class'));
  },
};

class HTMLElement extends Element {
  get offsetParent() {
    return null;
  }
  get tabIndex() {
    return Number.parseInt(tree.attribute(this, 'tabindex') ?? (focus().takesFocus(this) ? 0 : -1), 10);
  }
  set tabIndex(value) {
    setAttribute(this, 'tabindex', `${value | 0}`);
  }
  get innerText() {
    return require('internal/browser/inner_text').innerText(this);
  }

  set innerText(value) {
    const lines = textOrEmpty(value).split(/\r\n?|\n/);
    const parts = lines.flatMap((line, index) => (index === 0 ? [line] : [tree.createElement(HTML, 'br'), line]));
    replaceAll('HTMLElement.innerText', this, gather('HTMLElement.innerText', parts.filter(Boolean)));
  }

  click() {
    activation().click(this);
  }
}

class SVGElement extends Element {}

for (const name of splitOnSpaces(
  'clientWidth clientHeight clientTop clientLeft scrollWidth scrollHeight scrollTop scrollLeft ' +
    'offsetWidth offsetHeight offsetTop offsetLeft',
)) {
  defineAccessor(
    Element,
    name,
    () => 0,
    () => {},
  );
}

defineNodes(Element, '#element');
defineNodes(HTMLElement, '#html');
defineNodes(SVGElement, '#svg');
for (const members of [parentMembers, childMembers, searchMembers]) mixIn(members, Element);
reflect(Element, {
  strings: 'id className slot',
  nullables: 'role ariaLabel ariaHidden ariaExpanded ariaBusy ariaLive',
});
reflect(HTMLElement, { strings: 'title lang dir accessKey contentEditable nonce', flags: 'hidden inert autofocus' });
defineHandlers(
  Element.prototype,
  page.handlerNames.map((name) => name.slice(2)),
);
defineLacking(Element, 'attachShadow animate getAnimations requestFullscreen');

module.exports = { Element, HTMLElement, SVGElement, searchMembers };
