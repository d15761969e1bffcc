// `MutationObserver`
'use strict';

const host = require('internal/host');
const tree = require('internal/browser/tree');
const { queueMicrotask } = require('internal/browser/loop');
const { requireNode } = require('internal/browser/bindings');
const { fixedNodes } = require('internal/browser/collections');
const {
  INTERNAL,
  defineInterface,
  failedTo,
  refuseArgument,
  requireArguments,
  requireInternal,
} = require('internal/web/interfaces');

/**
 * @typedef {object} Change
 * @property {'childList' | 'attributes' | 'characterData'} type
 * @property {Node} target
 * @property {Node[]} [added]
 * @property {Node[]} [removed]
 * @property {Node | null} [previous]
 * @property {Node | null} [next]
 * @property {string} [name]
 * @property {string | null} [oldValue]
 *
 * @typedef {object} Watcher An observer's hidden side. Each node that it watches maps it to a list of options.
 * @property {MutationObserver} observer
 * @property {Function} callback
 * @property {number} serial
 * @property {MutationRecord[]} records
 * @property {Set<Node>} nodes
 * @property {Node[]} departed nodes that have left a watched subtree, and are followed until the next delivery
 */

let watcherCount = 0;
let isWatching = false;
/** @type {Set<Watcher>} Those with something to deliver. While it is not empty, a microtask is queued. */
let waiting = new Set();

class MutationRecord {
  #change;

  constructor(token = undefined, change = undefined) {
    requireInternal(token);
    this.#change = change;
  }

  get type() {
    return this.#change.type;
  }
  get target() {
    return this.#change.target;
  }
  get addedNodes() {
    return (this.#change.addedList ??= fixedNodes(this.#change.added ?? []));
  }
  get removedNodes() {
    return (this.#change.removedList ??= fixedNodes(this.#change.removed ?? []));
  }
  get previousSibling() {
    return this.#change.previous ?? null;
  }
  get nextSibling() {
    return this.#change.next ?? null;
  }
  get attributeName() {
    return this.#change.name ?? null;
  }
  get attributeNamespace() {
    return null;
  }
  get oldValue() {
    return this.#change.oldValue ?? null;
  }
}

class MutationObserver {
  #watcher;

  constructor(callback) {
    requireArguments(arguments.length, 'MutationObserver', 'callback');
    if (typeof callback !== 'function') refuseArgument('MutationObserver', 1, 'callback', 'Function', callback);
    this.#watcher = { observer: this, callback, serial: watcherCount++, records: [], nodes: new Set(), departed: [] };
  }

  observe(target, options = {}) {
    requireNode('MutationObserver.observe', 1, target);
    watchersOf(target, 'watchers').set(this.#watcher, [readOptions(options)]);
    this.#watcher.nodes.add(target);
    isWatching = true;
  }

  disconnect() {
    for (const node of this.#watcher.nodes) tree.state(node).watchers.delete(this.#watcher);
    this.#watcher.nodes.clear();
    forgetDeparted(this.#watcher);
    this.takeRecords();
  }

  takeRecords() {
    return this.#watcher.records.splice(0);
  }
}

defineInterface(MutationObserver, { shown: [] });
defineInterface(MutationRecord, {
  shown: ['type', 'target', 'addedNodes', 'removedNodes', 'attributeName', 'oldValue'],
});

/** @returns {Map<Watcher, object[]>} */
const watchersOf = (node, kind) => (tree.state(node)[kind] ??= new Map());

function readOptions({ childList, subtree, attributeOldValue, attributeFilter, characterDataOldValue, ...rest }) {
  const { attributes = (attributeOldValue ?? attributeFilter) !== undefined } = rest;
  const { characterData = characterDataOldValue !== undefined } = rest;
  const refuse = (complaint) => {
    throw new TypeError(`${failedTo('MutationObserver.observe')}The options object ${complaint}.`);
  };
  const needs = (kind) => `when '${kind}' is true or not present`;
  if (!attributes && attributeOldValue) refuse(`may only set 'attributeOldValue' to true ${needs('attributes')}`);
  if (!attributes && attributeFilter) refuse(`may only set 'attributeFilter' ${needs('attributes')}`);
  if (!characterData && characterDataOldValue)
    refuse(`may only set 'characterDataOldValue' to true ${needs('characterData')}`);
  if (!childList && !attributes && !characterData) {
    refuse("must set at least one of 'attributes', 'characterData', or 'childList' to true");
  }
  const oldValues = { attributes: attributeOldValue, characterData: characterDataOldValue };
  return { childList, attributes, characterData, subtree, oldValues, filter: attributeFilter && [...attributeFilter] };
}

/** Calls `visit(watcher, options)` for each watch that covers `target`. */
function forEachWatch(target, visit) {
  for (let node = target; node; node = tree.parent(node)) {
    const { watchers, followers } = tree.state(node);
    for (const table of [watchers, followers]) {
      table?.forEach((list, watcher) =>
        list.forEach((options) => (node === target || options.subtree) && visit(watcher, options)),
      );
    }
  }
}

/** @param {Change} change */
function report(change) {
  if (!isWatching) return;
  const wantsOldValue = new Map();
  forEachWatch(change.target, (watcher, options) => {
    if (!options[change.type] || (change.name !== undefined && options.filter?.includes(change.name) === false)) return;
    wantsOldValue.set(watcher, wantsOldValue.get(watcher) || options.oldValues[change.type]);
  });
  wantsOldValue.forEach((isWanted, watcher) => {
    watcher.records.push(new MutationRecord(INTERNAL, isWanted ? change : { ...change, oldValue: null }));
    awaken(watcher);
  });
}

/** `node` is about to leave `parent`. */
function follow(node, parent) {
  if (!isWatching) return;
  forEachWatch(parent, (watcher, options) => {
    if (!options.subtree) return;
    const followers = watchersOf(node, 'followers');
    followers.set(watcher, [...new Set(followers.get(watcher)).add(options)]);
    watcher.departed.push(node);
    awaken(watcher);
  });
}

function forgetDeparted(watcher) {
  for (const node of watcher.departed.splice(0)) tree.state(node).followers.delete(watcher);
}

function awaken(watcher) {
  if (waiting.size === 0) queueMicrotask(notifyMutationObservers);
  waiting.add(watcher);
}

function notifyMutationObservers() {
  const watchers = [...waiting].sort((one, other) => one.serial - other.serial);
  waiting = new Set();
  for (const watcher of watchers) {
    const { observer, callback, records } = watcher;
    forgetDeparted(watcher);
    try {
      if (records.length > 0) callback.call(observer, records.splice(0), observer);
    } catch (error) {
      host.reportError(error);
    }
  }
}

module.exports = { MutationObserver, MutationRecord, report, follow };
