// `NodeList`, `HTMLCollection` and the other lists that follow the tree as it changes.
'use strict';

const tree = require('internal/browser/tree');
const { isElement, seek } = require('internal/browser/bindings');
const { INTERNAL, defineInterface, defineInspection, requireInternal } = require('internal/web/interfaces');

/** The key of the function that gives a list's present items: an array, or at least its `length` and `at`. */
const ITEMS = Symbol('items');
/** The key of an optional method, `(index, item) => void`, with which a list takes assignments. */
const SET_ITEM = Symbol('setItem');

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
        return this[ITEMS]().at(index >>> 0) ?? null;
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
    if (isIndex(key)) return list[ITEMS]().at(+key);
    if (key in list || typeof key !== 'string') return Reflect.get(list, key, receiver);
    return list.namedItem?.(key) ?? undefined;
  },
  set(list, key, value, receiver) {
    if (!isIndex(key)) return Reflect.set(list, key, value, receiver);
    list[SET_ITEM]?.(+key, value);
    return SET_ITEM in list;
  },
  has: (list, key) => key in list || indexing.get(list, key) !== undefined,
  ownKeys: (list) => [...Array.from({ length: list.length }, (_, index) => `${index}`), ...Reflect.ownKeys(list)],
  getOwnPropertyDescriptor(list, key) {
    const value = isIndex(key) ? list[ITEMS]().at(+key) : undefined;
    return value === undefined
      ? Reflect.getOwnPropertyDescriptor(list, key)
      : { value, enumerable: true, configurable: true };
  },
};

/** How often each attribute that some list goes by has changed, on any element. */
const attributeChanges = { __proto__: null, class: 0, form: 0, href: 0, id: 0, name: 0 };

function countAttributeChange(name) {
  if (name in attributeChanges) attributeChanges[name]++;
}

/** A version that moves only when elements come or go, or when one of these attributes changes. */
function watching(...names) {
  return () => names.reduce((sum, name) => sum + attributeChanges[name], tree.elementVersion());
}

/**
 * A function that gives what `find` gave, unless the version has moved since.
 * @template T
 * @param {() => T} find
 * @param {() => number} [currentVersion]
 */
function untilChanged(find, currentVersion = tree.elementVersion) {
  let found, version;
  return () => {
    const present = currentVersion();
    if (version !== present) [found, version] = [find(), present];
    return found;
  };
}

/** Makes `list`, whose class `defineList` has seen, hold whatever `find` finds now. */
const live = (list, find, currentVersion) =>
  new Proxy(Object.defineProperty(list, ITEMS, { value: untilChanged(find, currentVersion) }), indexing);

/** Finds children only as far as it is asked, from the nearer end, since a loop may change them at every round. */
function childItems(parent, length, test) {
  const [front, back] = [[], []];
  function reach(found, index, start, step) {
    while (found.length <= index) found.push(seek(found.length > 0 ? step(found.at(-1)) : start(parent), step, test));
    return found[index];
  }
  return {
    length,
    at(index) {
      if (index < length / 2) return reach(front, index, tree.firstChild, tree.next);
      return index < length ? reach(back, length - 1 - index, tree.lastChild, tree.previous) : undefined;
    },
  };
}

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
    const items = this[ITEMS]();
    for (let index = 0; index < items.length; index++) if (hasName(items.at(index), `${name}`)) return items.at(index);
    return null;
  }
}

const hasName = (element, name) =>
  name !== '' && ['id', 'name'].some((attribute) => tree.attribute(element, attribute) === name);

defineList(NodeList, { isIterable: true });
defineList(HTMLCollection);

const fixedNodes = (nodes) =>
  Object.defineProperty(Object.assign(new NodeList(INTERNAL), nodes), ITEMS, { value: () => nodes });
const liveNodes = (find, version) => live(new NodeList(INTERNAL), find, version);
const liveElements = (find, version) => live(new HTMLCollection(INTERNAL), find, version);

function newChildNodes(parent) {
  const find = () => childItems(parent, tree.childCount(parent), () => true);
  return liveNodes(find, () => tree.childrenVersion(parent));
}

function newChildren(parent) {
  const find = () => childItems(parent, tree.elementCount(parent), isElement);
  return liveElements(find, () => tree.childrenVersion(parent));
}

/** The live list of the elements beneath `root` that match. Asking again gives the same list. */
function listOf(root, selectors, version = undefined) {
  const lists = (tree.state(root).lists ??= { __proto__: null });
  return (lists[selectors] ??= liveElements(() => tree.findAll(root, selectors), version));
}

module.exports = {
  NodeList,
  HTMLCollection,
  ITEMS,
  SET_ITEM,
  defineList,
  countAttributeChange,
  watching,
  untilChanged,
  live,
  fixedNodes,
  liveNodes,
  liveElements,
  newChildNodes,
  newChildren,
  listOf,
  hasName,
};
