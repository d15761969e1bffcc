// `NodeList`, `HTMLCollection` and the other lists that follow the tree as it changes.
'use strict';

const tree = require('internal/browser/tree');
const { INTERNAL, defineInterface, defineInspection, requireInternal } = require('internal/web/interfaces');

/** The key of the function that gives a list's present items. */
const ITEMS = Symbol('items');

const isIndex = (key) => typeof key === 'string' && `${key >>> 0}` === key;

/** Gives a class what all lists have, and with `isIterable` the methods that it shares with arrays. */
function defineList(constructor, { isIterable = false } = {}) {
  const { prototype } = constructor;
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors({
    get length() { return this[ITEMS]().length; },
    item(index) { return this[ITEMS]()[index >>> 0] ?? null; },
    [Symbol.iterator]: Array.prototype.values,
  }));
  if (isIterable) for (const name of ['forEach', 'entries', 'keys', 'values']) prototype[name] = Array.prototype[name];
  defineInterface(constructor);
  defineInspection(constructor, (list) => [...list]);
}

const indexing = {
  get(list, key, receiver) {
    if (isIndex(key)) return list[ITEMS]()[key];
    if (key in list || typeof key !== 'string') return Reflect.get(list, key, receiver);
    return list.namedItem?.(key) ?? undefined;
  },
  has: (list, key) => (isIndex(key) ? key < list[ITEMS]().length : key in list),
  ownKeys: (list) => [...Object.keys(list[ITEMS]()), ...Reflect.ownKeys(list)],
  getOwnPropertyDescriptor(list, key) {
    const value = isIndex(key) ? list[ITEMS]()[key] : undefined;
    return value === undefined ? Reflect.getOwnPropertyDescriptor(list, key) : { value, enumerable: true, configurable: true };
  },
};

/**
 * A list that calls `find` again whenever the tree has changed.
 * @param {object} list an instance of a class that `defineList` has seen
 * @param {() => unknown[]} find
 */
function live(list, find) {
  let items, version;
  function value() {
    if (version !== tree.version()) [items, version] = [find(), tree.version()];
    return items;
  }
  return new Proxy(Object.defineProperty(list, ITEMS, { value }), indexing);
}

class NodeList {
  constructor(token = undefined) { requireInternal(token); }
}

class HTMLCollection {
  constructor(token = undefined) { requireInternal(token); }

  namedItem(name) {
    return this[ITEMS]().find((element) => hasName(element, name)) ?? null;
  }
}

const hasName = (element, name) => ['id', 'name'].some((attribute) => tree.attribute(element, attribute) === name);

defineList(NodeList, { isIterable: true });
defineList(HTMLCollection);

const fixedNodes = (nodes) => Object.defineProperty(Object.assign(new NodeList(INTERNAL), nodes), ITEMS, { value: () => nodes });
const liveNodes = (find) => live(new NodeList(INTERNAL), find);
const liveElements = (find) => live(new HTMLCollection(INTERNAL), find);

module.exports = { NodeList, HTMLCollection, ITEMS, defineList, live, fixedNodes, liveNodes, liveElements, hasName };
