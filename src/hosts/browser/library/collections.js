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
  Object.defineProperties(
    prototype,
    Object.getOwnPropertyDescriptors({
      get length() {
        return this[ITEMS]().length;
      },
      item(index) {
        return this[ITEMS]()[index >>> 0] ?? null;
      },
      [Symbol.iterator]: Array.prototype.values,
    }),
  );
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
    return value === undefined
      ? Reflect.getOwnPropertyDescriptor(list, key)
      : { value, enumerable: true, configurable: true };
  },
};

/**
 * A function that gives what `find` gave, unless the tree has changed since.
 * @template T
 * @param {() => T} find
 * @param {Node} [parent] if only its children matter
 */
function untilChanged(find, parent = undefined) {
  let found, version;
  return () => {
    const present = parent ? tree.childrenVersion(parent) : tree.version();
    if (version !== present) [found, version] = [find(), present];
    return found;
  };
}

/** Makes `list`, whose class `defineList` has seen, hold whatever `find` finds now. */
const live = (list, find, parent) =>
  new Proxy(Object.defineProperty(list, ITEMS, { value: untilChanged(find, parent) }), indexing);

class NodeList {
  constructor(token = undefined) {
    requireInternal(token);
  }
}

class HTMLCollection {
  constructor(token = undefined) {
    requireInternal(token);
  }

  namedItem(name) {
    return this[ITEMS]().find((element) => hasName(element, name)) ?? null;
  }
}

const hasName = (element, name) => ['id', 'name'].some((attribute) => tree.attribute(element, attribute) === name);

defineList(NodeList, { isIterable: true });
defineList(HTMLCollection);

const fixedNodes = (nodes) =>
  Object.defineProperty(Object.assign(new NodeList(INTERNAL), nodes), ITEMS, { value: () => nodes });
const liveNodes = (find, parent) => live(new NodeList(INTERNAL), find, parent);
const liveElements = (find, parent) => live(new HTMLCollection(INTERNAL), find, parent);

module.exports = {
  NodeList,
  HTMLCollection,
  ITEMS,
  defineList,
  untilChanged,
  live,
  fixedNodes,
  liveNodes,
  liveElements,
  hasName,
};
