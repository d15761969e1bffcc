// The views of an element's attributes: `attributes`, `classList`, `dataset` and the properties that reflect one.
'use strict';

const tree = require('internal/browser/tree');
const { setAttribute } = require('internal/browser/mutation');
const { stringMap } = require('internal/browser/string_map');
const { ITEMS, defineList, live, watching } = require('internal/browser/collections');
const { defineAccessor, fail, splitOnSpaces } = require('internal/browser/bindings');
const { INTERNAL, defineInterface, defineInspection, requireInternal } = require('internal/web/interfaces');

class Attr {
  #element;
  #name;

  constructor(token = undefined, element = undefined, name = undefined) {
    requireInternal(token);
    this.#element = element;
    this.#name = name;
  }

  get nodeType() {
    return 2;
  }
  get name() {
    return this.#name;
  }
  get nodeName() {
    return this.#name;
  }
  get localName() {
    return this.#name;
  }
  get ownerElement() {
    return this.#element;
  }
  get specified() {
    return true;
  }
  get nodeValue() {
    return this.value;
  }
  get value() {
    return tree.attribute(this.#element, this.#name) ?? '';
  }
  set value(value) {
    setAttribute(this.#element, this.#name, `${value}`);
  }
}

class NamedNodeMap {
  constructor(token = undefined) {
    requireInternal(token);
  }

  getNamedItem(name) {
    return this[ITEMS]().find((attribute) => attribute.name === name) ?? null;
  }
  namedItem(name) {
    return this.getNamedItem(name);
  }
}

function newAttributeMap(element) {
  const find = () => tree.attributeNames(element).map((name) => new Attr(INTERNAL, element, name));
  return live(new NamedNodeMap(INTERNAL), find, tree.version);
}

/** The key under which a token list keeps its element. A private field would not be seen through the list's proxy. */
const OWNER = Symbol('owner');

const classesOf = (element) => [...new Set(splitOnSpaces(tree.attribute(element, 'class') ?? ''))];

function checkTokens(method, values) {
  return values.map(String).map((token) => {
    if (token === '') fail(`DOMTokenList.${method}`, 'The token provided must not be empty.', 'SyntaxError');
    if (!/[\t\n\f\r ]/.test(token)) return token;
    const message = `The token provided ('${token}') contains HTML space characters, which are not valid in tokens.`;
    return fail(`DOMTokenList.${method}`, message, 'InvalidCharacterError');
  });
}

function setClasses(element, classes) {
  if (classes.length === 0 && tree.attribute(element, 'class') === null) return;
  setAttribute(element, 'class', [...new Set(classes)].join(' '));
}

class DOMTokenList {
  constructor(token = undefined, element = undefined) {
    requireInternal(token);
    Object.defineProperty(this, OWNER, { value: element });
  }

  get value() {
    return tree.attribute(this[OWNER], 'class') ?? '';
  }
  set value(value) {
    setAttribute(this[OWNER], 'class', `${value}`);
  }

  toString() {
    return this.value;
  }
  contains(token) {
    return this[ITEMS]().includes(`${token}`);
  }
  add(...tokens) {
    setClasses(this[OWNER], [...this[ITEMS](), ...checkTokens('add', tokens)]);
  }

  remove(...tokens) {
    const removed = checkTokens('remove', tokens);
    setClasses(
      this[OWNER],
      this[ITEMS]().filter((token) => !removed.includes(token)),
    );
  }

  toggle(token, force = undefined) {
    const isPresent = this.contains(checkTokens('toggle', [token])[0]);
    const isWanted = force === undefined ? !isPresent : !!force;
    if (isWanted !== isPresent) this[isWanted ? 'add' : 'remove'](token);
    return isWanted;
  }

  replace(token, replacement) {
    [token, replacement] = checkTokens('replace', [token, replacement]);
    if (!this.contains(token)) return false;
    setClasses(
      this[OWNER],
      this[ITEMS]().map((own) => (own === token ? replacement : own)),
    );
    return true;
  }
}

const newClassList = (element) =>
  live(new DOMTokenList(INTERNAL, element), () => classesOf(element), watching('class'));

class DOMStringMap {
  constructor(token = undefined) {
    requireInternal(token);
  }
}

const toDashes = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const toCamelCase = (name) => name.replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

const newDataset = (element) =>
  stringMap(new DOMStringMap(INTERNAL), {
    keys: () =>
      tree
        .attributeNames(element)
        .filter((name) => name.startsWith('data-'))
        .map((name) => toCamelCase(name.slice(5))),
    read: (key) => tree.attribute(element, `data-${toDashes(key)}`),
    write: (key, value) => setAttribute(element, `data-${toDashes(key)}`, value),
  });

defineInterface(Attr, { shown: ['name', 'value'] });
defineInterface(DOMStringMap);
defineInspection(DOMStringMap, (dataset) => ({ ...dataset }));
defineList(NamedNodeMap);
defineList(DOMTokenList, { isIterable: true });

function toURL(text) {
  return text === null ? '' : (require('internal/browser/location').resolveURL(text)?.href ?? text);
}

/** For each kind of property: its value for an attribute's text, and the text for a value. */
const REFLECTIONS = {
  strings: [(text, usual = '') => text ?? usual, String],
  nullables: [(text) => text, (value) => (value == null ? null : `${value}`)],
  urls: [toURL, String],
  flags: [(text) => text !== null, (value) => (value ? '' : null)],
  numbers: [(text, usual = 0) => Number.parseFloat(text) || usual, (value) => `${+value}`],
  limits: [(text) => (Number.parseInt(text, 10) >= 0 ? Number.parseInt(text, 10) : -1), (value) => `${value | 0}`],
};

/** What a property gives without its attribute, where that is not the empty value of its kind. */
const USUAL = {
  strings: { contentEditable: 'inherit' },
  numbers: { max: 1, rows: 2, cols: 20, colSpan: 1, rowSpan: 1 },
};

const RENAMED = {
  className: 'class',
  htmlFor: 'for',
  defaultValue: 'value',
  defaultChecked: 'checked',
  defaultSelected: 'selected',
};

/**
 * Gives a class properties that stand for attributes.
 * @param {Function} constructor
 * @param {Partial<Record<keyof REFLECTIONS, string>>} kinds the names of each kind, with spaces between them
 */
function reflect(constructor, kinds) {
  for (const [kind, names] of Object.entries(kinds)) {
    const [toValue, toText] = REFLECTIONS[kind];
    for (const name of names.split(' ')) {
      const attribute = RENAMED[name] ?? name.replace(/^aria/, 'aria-').toLowerCase();
      defineAccessor(
        constructor,
        name,
        function () {
          return toValue(tree.attribute(this, attribute), USUAL[kind]?.[name]);
        },
        function (value) {
          setAttribute(this, attribute, toText(value));
        },
      );
    }
  }
}

module.exports = {
  Attr,
  NamedNodeMap,
  DOMTokenList,
  DOMStringMap,
  newAttributeMap,
  newClassList,
  newDataset,
  reflect,
  toDashes,
};
