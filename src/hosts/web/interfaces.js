// What makes a class look like one of the web's interfaces, and the errors whose wording depends on the host.
'use strict';

const { isBrowser } = require('internal/host');

const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Our own code passes it to the constructors that programs may not call. */
const INTERNAL = Symbol('internal');

/** The key of the method that copies an object for `structuredClone`. It is `null` on those that cannot be copied. */
const CLONE = Symbol('clone');
/** The key of the method that hands an object's contents over to a new one, for a `transfer` list. */
const TRANSFER = Symbol('transfer');

/**
 * Makes a class's members enumerable, and gives it its tag.
 * @param {Function} constructor
 * @param {object} [options]
 * @param {Record<string, number>} [options.constants]
 * @param {string[]} [options.shown] the members that `console.log` prints
 * @param {(instance: object) => unknown} [options.tooDeep] as for `defineInspection`
 */
function defineInterface(constructor, { constants = {}, shown, tooDeep } = {}) {
  const { prototype, name } = constructor;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  for (const key in constants) {
    for (const holder of [constructor, prototype]) {
      Object.defineProperty(holder, key, { value: constants[key], enumerable: true });
    }
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (isBrowser && !(CLONE in prototype)) forbidCloning(constructor);
  if (shown) defineInspection(constructor, (object) => pick(object, shown), tooDeep);
}

/** A page refuses to copy any interface that has no way of its own. Node refuses only some. */
const forbidCloning = ({ prototype }) => Object.defineProperty(prototype, CLONE, { value: null });

const pick = (object, keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

/**
 * Has `console.log` print an instance as its class's name and then `contents(instance)`.
 * @param {Function} constructor
 * @param {(instance: object) => unknown} contents
 * @param {((instance: object) => unknown) | null} [tooDeep] what stands for it past the depth limit, if anything does
 */
function defineInspection(constructor, contents, tooDeep = (instance) => instance) {
  function value(depth, options, inspect) {
    // A prototype has no private fields to show.
    if (Object.hasOwn(this, 'constructor')) return this;
    if (tooDeep && depth < 0) return tooDeep(this);
    return `${this.constructor.name} ${inspect(contents(this), tooDeep ? { ...options, depth } : options)}`;
  }
  Object.defineProperty(constructor.prototype, INSPECT, { value, writable: true, configurable: true });
}

/**
 * Gives a class `entries`, `keys`, `values` and `forEach`, which see the changes that are made while they run.
 * @param {Function} constructor
 * @param {(instance: object) => [string, unknown][]} pairsOf
 */
function definePairIteration({ prototype, name }, pairsOf) {
  class PairIterator extends Iterator {
    #owner;
    #select;
    #index = 0;

    constructor(owner, select) {
      super();
      this.#owner = owner;
      this.#select = select;
    }

    next() {
      const pair = pairsOf(this.#owner)[this.#index];
      if (!pair) return { value: undefined, done: true };
      this.#index++;
      return { value: this.#select(pair), done: false };
    }

    [INSPECT](depth, options, inspect) {
      const rest = pairsOf(this.#owner).slice(this.#index).map(this.#select);
      return `${name} Iterator {${inspect(rest, { ...options, depth }).slice(1, -1)}}`;
    }
  }
  Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, { value: `${name} Iterator`, configurable: true });
  Object.assign(prototype, {
    entries() {
      return new PairIterator(this, (pair) => [...pair]);
    },
    forEach(callback, thisArgument = undefined) {
      if (typeof callback !== 'function') refuseArgument(`${name}.forEach`, 1, 'callback', 'function', callback);
      for (const [key, value] of new PairIterator(this, (pair) => pair)) callback.call(thisArgument, value, key, this);
    },
    keys() {
      return new PairIterator(this, (pair) => pair[0]);
    },
    values() {
      return new PairIterator(this, (pair) => pair[1]);
    },
  });
  Object.defineProperty(prototype, Symbol.iterator, { value: prototype.entries, writable: true, configurable: true });
}

/** Replaces the first pair of a name and removes the others, or else appends it. */
function withPair(pairs, pair) {
  const first = pairs.findIndex(([name]) => name === pair[0]);
  pairs[first < 0 ? pairs.length : first] = pair;
  return first < 0 ? pairs : pairs.filter(([name], index) => index === first || name !== pair[0]);
}

/** A string with no lone surrogate. */
const toUSVString = (value) => `${value}`.toWellFormed();

/**
 * An error in the words of the host.
 * @param {ErrorConstructor} Kind
 * @param {string | undefined} code Node's code for it
 * @param {string} inNode
 * @param {string} [inBrowser]
 */
function hostError(Kind, code, inNode, inBrowser = inNode) {
  const error = new Kind(isBrowser ? inBrowser : inNode);
  if (isBrowser || !code) return error;
  error.stack = error.stack?.replace(Kind.name, `${Kind.name} [${code}]`);
  return Object.assign(error, { code });
}

/**
 * How Chromium starts a complaint.
 * @param {string} operation such as `'URL'` for a constructor, or `'EventTarget.dispatchEvent'`
 */
function failedTo(operation) {
  const [owner, method] = operation.split('.');
  return method ? `Failed to execute '${method}' on '${owner}': ` : `Failed to construct '${owner}': `;
}

/** Throws unless there is an argument for each of `names`. */
function requireArguments(count, operation, ...names) {
  if (count >= names.length) return;
  const noun = names.length > 1 ? 'arguments' : 'argument';
  const inNode = `The "${names.join('" and "')}" ${noun} must be specified`;
  const inBrowser = `${failedTo(operation)}${names.length} ${noun} required, but only ${count} present.`;
  throw hostError(TypeError, 'ERR_MISSING_ARGS', inNode, inBrowser);
}

/** The same for `fetch`'s classes, where Node words it as a page does. */
function requireArgumentCount(count, operation, least) {
  if (count >= least) return;
  const required = `${least} ${least > 1 ? 'arguments' : 'argument'} required, but`;
  const inNode = `${operation}: ${required} ${count > 0 ? 'only ' : ''}${count} found.`;
  throw hostError(TypeError, undefined, inNode, `${failedTo(operation)}${required} only ${count} present.`);
}

/** Throws because the argument called `name`, which is number `position` from one, is no instance of `type`. */
function refuseArgument(operation, position, name, type, value) {
  if (isBrowser) throw new TypeError(`${failedTo(operation)}parameter ${position} is not of type '${type}'.`);
  const expected = /^[a-z]/.test(type) ? `of type ${type}` : `an instance of ${type}`;
  throw require('internal/errors').invalidType(name, expected, value);
}

function requireInternal(token) {
  if (token !== INTERNAL) throw hostError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

/** The error for a part of the web platform that we lack. */
function unsupported(subject) {
  const message = `${subject} is part of ${isBrowser ? 'the browser' : 'Node'}, but loopscope does not have it`;
  return hostError(Error, 'ERR_NOT_SUPPORTED', message);
}

const isObject = (value) => Object(value) === value;

module.exports = {
  INSPECT,
  INTERNAL,
  CLONE,
  TRANSFER,
  defineInterface,
  defineInspection,
  definePairIteration,
  forbidCloning,
  pick,
  isObject,
  hostError,
  failedTo,
  requireArguments,
  requireArgumentCount,
  refuseArgument,
  requireInternal,
  unsupported,
  withPair,
  toUSVString,
};
