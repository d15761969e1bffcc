// Ties classes to the nodes that the tree makes, and words their errors as Chromium does.
'use strict';

const tree = require('internal/browser/tree');
const { defineInterface, failedTo, refuseArgument, unsupported } = require('internal/web/interfaces');

const [ELEMENT, TEXT, COMMENT, DOCUMENT, DOCTYPE, FRAGMENT] = [1, 3, 8, 9, 10, 11];
const HTML = 'http://www.w3.org/1999/xhtml';

/** The key of an optional method, `(name, value) => void`, that hears of each change to an element's attributes. */
const ATTRIBUTE_CHANGED = Symbol('attributeChanged');

const isElement = (node) => tree.type(node) === ELEMENT;
const isTag = (node, name) => tree.name(node) === name && isElement(node);
const isConnected = (node) => tree.documentOf(node) === tree.document();
const splitOnSpaces = (text) => text.match(/[^\t\n\f\r ]+/g) ?? [];

/** For the properties to which `null` means the empty string. */
const textOrEmpty = (value) => (value === null ? '' : `${value}`);

/** The first of `node` and the nodes that `step` leads to which passes `test`. */
function seek(node, step, test = isElement) {
  while (node && !test(node)) node = step(node);
  return node;
}

/**
 * Makes a class the interface of some nodes.
 * @param {Function} constructor
 * @param {string} [names] of HTML elements, or such as `#text`, with spaces between them
 */
function defineNodes(constructor, names = '') {
  defineInterface(constructor);
  for (const name of splitOnSpaces(names)) tree.definePrototype(name, constructor.prototype);
}

/** Gives each class the methods and accessors of `members`. */
function mixIn(members, ...constructors) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const { prototype } of constructors) Object.defineProperties(prototype, descriptors);
}

function defineAccessor({ prototype }, name, get, set) {
  Object.defineProperty(prototype, name, { get, set, enumerable: true, configurable: true });
}

/** Gives a class a method that refuses for each of `names`. */
function defineLacking(constructor, names) {
  for (const name of splitOnSpaces(names)) {
    constructor.prototype[name] = () => {
      throw unsupported(`${constructor.name}.${name}`);
    };
  }
}

/** @param {string} operation such as `'Node.appendChild'`, or else the whole start of the message */
function fail(operation, message, name) {
  const { DOMException } = require('internal/web/exception');
  throw new DOMException((operation.includes(' ') ? operation : failedTo(operation)) + message, name);
}

function requireNode(operation, position, value) {
  return tree.isNode(value) ? value : refuseArgument(operation, position, 'node', 'Node', value);
}

/** For a search in the tree, which gives `undefined` if the selectors make no sense. */
function select(search, operation, node, selectors) {
  const found = search(node, `${selectors}`);
  if (found !== undefined) return found;
  fail(
    operation,
    selectors === '' ? 'The provided selector is empty.' : `'${selectors}' is not a valid selector.`,
    'SyntaxError',
  );
}

module.exports = {
  ELEMENT,
  TEXT,
  COMMENT,
  DOCUMENT,
  DOCTYPE,
  FRAGMENT,
  HTML,
  ATTRIBUTE_CHANGED,
  isElement,
  isTag,
  isConnected,
  splitOnSpaces,
  textOrEmpty,
  seek,
  defineNodes,
  mixIn,
  defineAccessor,
  defineLacking,
  fail,
  requireNode,
  select,
};
