// `element.style` and `getComputedStyle`. There is no layout and no style sheet applies: only the attribute counts.
'use strict';

const tree = require('internal/browser/tree');
const { setAttribute } = require('internal/browser/mutation');
const { toDashes } = require('internal/browser/attributes');
const { isElement, textOrEmpty } = require('internal/browser/bindings');
const {
  INTERNAL,
  defineInterface,
  defineInspection,
  refuseArgument,
  requireInternal,
} = require('internal/web/interfaces');

const DECLARATION = /(?:"[^"]*"|'[^']*'|\([^)]*\)|[^;])+/g;
const IMPORTANT = / *! *important$/i;
const LENGTH_PROPERTY =
  /^(?:(?:min-|max-)?(?:width|height)|top|right|bottom|left|(?:margin|padding)(?:-\w+)?|font-size|gap)$/;

/** The key of a declaration's `{ read(): Map<string, string>, write(text: string): void }`. */
const STORE = Symbol('store');

const normalName = (name) => (name.startsWith('--') ? name : name.toLowerCase());

/** As Chromium writes it back, or `null` if it would ignore it. */
function normalValue(name, value) {
  if (LENGTH_PROPERTY.test(name) && /^(?:-?[\d.]+|NaN.*|undefined.*)$/.test(value)) return +value === 0 ? '0px' : null;
  const hex = /color$|^background$/.test(name) && /^#((?:[\da-f]{3}){1,2})$/i.exec(value)?.[1];
  if (!hex) return value;
  const pairs = (hex.length === 3 ? hex.replace(/./g, '$&$&') : hex).match(/../g);
  return `rgb(${pairs.map((pair) => Number.parseInt(pair, 16)).join(', ')})`;
}

function parse(text) {
  const declarations = new Map();
  for (const declaration of text?.match(DECLARATION) ?? []) {
    const [, name, written] = /^\s*([\w-]+)\s*:\s*(\S.*)$/s.exec(declaration.trimEnd()) ?? [];
    const value = name && normalValue(normalName(name), written);
    if (value) declarations.set(normalName(name), value);
  }
  return declarations;
}

const serialize = (declarations) => [...declarations].map(([name, value]) => `${name}: ${value};`).join(' ');

class CSSStyleDeclaration {
  constructor(token = undefined, store = undefined) {
    requireInternal(token);
    Object.defineProperty(this, STORE, { value: store });
    return new Proxy(this, properties);
  }

  get cssText() {
    return serialize(this[STORE].read());
  }
  set cssText(text) {
    this[STORE].write(serialize(parse(textOrEmpty(text))));
  }
  get length() {
    return this[STORE].read().size;
  }

  item(index) {
    return [...this][index] ?? '';
  }
  getPropertyValue(name) {
    return (
      this[STORE].read()
        .get(normalName(`${name}`))
        ?.replace(IMPORTANT, '') ?? ''
    );
  }
  getPropertyPriority(name) {
    return IMPORTANT.test(this[STORE].read().get(normalName(`${name}`))) ? 'important' : '';
  }
  [Symbol.iterator]() {
    return this[STORE].read().keys();
  }

  setProperty(name, value, priority = '') {
    name = normalName(`${name}`);
    value = value === undefined ? null : normalValue(name, textOrEmpty(value).trim());
    const declarations = this[STORE].read();
    const declared = value && (priority ? `${value} !important` : value);
    if (declared === null || declared === (declarations.get(name) ?? '')) return;
    if (declared) declarations.set(name, declared);
    else declarations.delete(name);
    this[STORE].write(serialize(declarations));
  }

  removeProperty(name) {
    const value = this.getPropertyValue(name);
    this.setProperty(name, '');
    return value;
  }
}

const isProperty = (style, key) => typeof key === 'string' && !(key in style) && /^[a-z][a-zA-Z-]*$/.test(key);
const cssName = (key) => (key === 'cssFloat' ? 'float' : toDashes(key));

const properties = {
  has: (style, key) => key in style || isProperty(style, key),
  get(style, key) {
    if (isProperty(style, key)) return style.getPropertyValue(cssName(key));
    return typeof key === 'string' && /^\d+$/.test(key) ? [...style][key] : style[key];
  },
  set: (style, key, value) =>
    isProperty(style, key) ? (style.setProperty(cssName(key), value), true) : Reflect.set(style, key, value),
};

defineInterface(CSSStyleDeclaration);
defineInspection(CSSStyleDeclaration, (style) => Object.fromEntries(style[STORE].read()));

const declaredOn = (element) => parse(tree.attribute(element, 'style'));

const newStyle = (element) =>
  new CSSStyleDeclaration(INTERNAL, {
    read: () => declaredOn(element),
    write: (text) => setAttribute(element, 'style', text),
  });

const TAGS_BY_DISPLAY = {
  none: 'head title meta link base script style template datalist',
  block:
    'html body div p h1 h2 h3 h4 h5 h6 ul ol dl dt dd form fieldset legend option optgroup pre hr blockquote address ' +
    'main nav section article aside header footer figure figcaption details summary dialog',
  'inline-block': 'button input select textarea progress',
  'list-item': 'li',
  table: 'table',
  'table-caption': 'caption',
  'table-header-group': 'thead',
  'table-row-group': 'tbody',
  'table-footer-group': 'tfoot',
  'table-row': 'tr',
  'table-cell': 'td th',
};
const DISPLAYS = new Map(
  Object.entries(TAGS_BY_DISPLAY).flatMap(([display, tags]) => tags.split(' ').map((tag) => [tag, display])),
);
const HIDDEN = '[hidden], dialog:not([open]), input[type=hidden]';

function displayOf(element) {
  const usual = tree.matching(element, HIDDEN) ? 'none' : (DISPLAYS.get(tree.name(element)) ?? 'inline');
  return declaredOn(element).get('display') ?? usual;
}

/** Whether it would have a box, going by its own attributes and those of its ancestors. */
function isDisplayed(element) {
  while (element && isElement(element) && displayOf(element) !== 'none') element = tree.parent(element);
  return element === tree.document();
}

function getComputedStyle(element) {
  if (!tree.isNode(element) || !isElement(element))
    refuseArgument('Window.getComputedStyle', 1, 'element', 'Element', element);
  const usual = { display: displayOf(element), opacity: '1', position: 'static', visibility: 'visible' };
  return new CSSStyleDeclaration(INTERNAL, {
    read: () => new Map([...Object.entries(usual), ...declaredOn(element)]),
    write() {
      throw new TypeError('These styles are computed, and therefore read-only.');
    },
  });
}

module.exports = { CSSStyleDeclaration, newStyle, getComputedStyle, displayOf, isDisplayed };
