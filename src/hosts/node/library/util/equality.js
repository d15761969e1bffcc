// Deep equality, for `assert` and `util.isDeepStrictEqual`.
'use strict';

const { kindOf, compareBytes } = require('internal/natives');
const { isError } = require('internal/errors');

const { hasOwn, getPrototypeOf } = Object;
const isObject = (value) => typeof value === 'object' && value !== null;
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const tagOf = (object) => Object.prototype.toString.call(object);
const withoutHoles = (array) => Array.prototype.filter.call(array, () => true);
const bytesOf = (data) =>
  ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

/** Whether `part` can be had by leaving items out of `whole`. */
function isSubsequence(whole, part, matches) {
  let found = 0;
  for (let index = 0; index < whole.length && found < part.length; index++) {
    if (matches(whole[index], part[found])) found++;
  }
  return found === part.length;
}

class Comparison {
  /** The objects on each side that are being compared further out, with their depths. */
  #open = [new Map(), new Map()];

  /** @param {'loose' | 'strict' | 'partial'} mode a partial comparison lets the actual value have more */
  constructor(mode, comparesPrototypes) {
    this.isLoose = mode === 'loose';
    this.isPartial = mode === 'partial';
    this.comparesPrototypes = comparesPrototypes;
  }

  equal(actual, expected) {
    if (Object.is(actual, expected)) return true;
    if (!isObject(actual) || !isObject(expected)) {
      return this.isLoose && !isObject(actual) && !isObject(expected) && actual == expected;
    }
    if (this.comparesPrototypes && !this.#haveOneClass(actual, expected)) return false;
    if (tagOf(actual) !== tagOf(expected) || Array.isArray(actual) !== Array.isArray(expected)) return false;

    const [actuals, expecteds] = this.#open;
    if (actuals.has(actual) && expecteds.has(expected)) return actuals.get(actual) === expecteds.get(expected);
    const opened = [
      [actuals, actual],
      [expecteds, expected],
    ].filter(([open, object]) => !open.has(object));
    const depth = actuals.size + expecteds.size;
    for (const [open, object] of opened) open.set(object, depth);
    const result = this.#contents(actual, expected) && this.#properties(actual, expected);
    for (const [open, object] of opened) open.delete(object);
    return result;
  }

  #haveOneClass(actual, expected) {
    if (getPrototypeOf(actual) === getPrototypeOf(expected)) return true;
    const { constructor } = actual;
    return constructor !== undefined && constructor === expected.constructor && !hasOwn(actual, 'constructor');
  }

  #contents(actual, expected) {
    if (Array.isArray(actual)) return this.#elements(actual, expected);
    if (isError(actual) || isError(expected))
      return isError(actual) && isError(expected) && this.#errors(actual, expected);
    const kind = kindOf(actual);
    if (kind !== kindOf(expected) && kind !== 'Proxy' && kindOf(expected) !== 'Proxy') return false;
    if (this.isLoose && kind.startsWith('Float')) return this.#elements(actual, expected);
    if (ArrayBuffer.isView(actual) || kind.endsWith('ArrayBuffer')) {
      const [left, right] = [bytesOf(actual), bytesOf(expected)];
      return this.isPartial ? isSubsequence(left, right, Object.is) : compareBytes(left, right) === 0;
    }
    switch (kind) {
      case 'Date':
      case 'Number':
      case 'String':
      case 'Boolean':
      case 'BigInt':
      case 'Symbol':
        return Object.is(...[actual, expected].map((box) => globalThis[kind].prototype.valueOf.call(box)));
      case 'RegExp':
        return ['source', 'flags', 'lastIndex'].every((key) => actual[key] === expected[key]);
      case 'Map':
      case 'Set':
        return this.#members(actual, expected);
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise':
        return false;
      default:
        return tagOf(actual) !== '[object URL]' || actual.href === expected.href;
    }
  }

  /** Only the lengths, unless it is partial: elements are properties, which spares walking over holes. */
  #elements(actual, expected) {
    const matches = (left, right) => this.equal(left, right);
    if (this.isPartial) return isSubsequence(withoutHoles(actual), withoutHoles(expected), matches);
    return actual.length === expected.length && (Array.isArray(actual) || isSubsequence(actual, expected, matches));
  }

  #errors(actual, expected) {
    const isWanted = (key) => !this.isPartial || (expected[key] !== undefined && expected[key] !== '');
    return (
      ['message', 'name', 'cause', 'errors'].filter(isWanted).every((key) => this.equal(actual[key], expected[key])) &&
      (hasOwn(actual, 'cause') === hasOwn(expected, 'cause') || (this.isPartial && hasOwn(actual, 'cause')))
    );
  }

  /** Pairs each expected entry with an actual one of its own: by its key if that works, or else by search. */
  #members(actual, expected) {
    if (this.isPartial ? actual.size < expected.size : actual.size !== expected.size) return false;
    const isMap = kindOf(actual) === 'Map';
    const unpaired = new Map(actual.entries());
    const pairOff = (candidate, value) =>
      (!isMap || this.equal(unpaired.get(candidate), value)) && unpaired.delete(candidate);
    const rest = [...expected.entries()].filter(([key, value]) => !(unpaired.has(key) && pairOff(key, value)));
    return rest.every(([key, value]) =>
      unpaired.keys().some((candidate) => this.equal(candidate, key) && pairOff(candidate, value)),
    );
  }

  #keys(object) {
    let keys = Object.keys(object);
    if (ArrayBuffer.isView(object) || (this.isPartial && Array.isArray(object))) {
      keys = keys.filter((key) => !/^\d+$/.test(key));
    }
    if (this.isLoose) return keys;
    return keys.concat(Object.getOwnPropertySymbols(object).filter((key) => isEnumerable(object, key)));
  }

  #properties(actual, expected) {
    const keys = this.#keys(expected);
    if (!this.isPartial && keys.length !== this.#keys(actual).length) return false;
    return keys.every((key) => isEnumerable(actual, key) && this.equal(actual[key], expected[key]));
  }
}

module.exports = {
  isDeepEqual: (actual, expected) => new Comparison('loose', false).equal(actual, expected),
  isDeepStrictEqual: (actual, expected, skipPrototype) =>
    new Comparison('strict', !skipPrototype).equal(actual, expected),
  isPartiallyEqual: (actual, expected) => new Comparison('partial', false).equal(actual, expected),
};
