// `structuredClone`, which also copies what is posted to a port or a window.
'use strict';

const { isBrowser } = require('internal/host');
const { kindOf, describe } = require('internal/web/natives');
const { CLONE, TRANSFER, requireArguments, hostError, failedTo, isObject } = require('internal/web/interfaces');

const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

const DEFINED = { writable: true, configurable: true };

/** One run of the algorithm, which copies each object once however often it is reached. */
class Copier {
  #copies = new Map();
  #operation;

  constructor(operation) {
    this.#operation = operation;
  }

  #refuse(inNode, inBrowser = inNode) {
    const { DOMException } = require('internal/web/exception');
    throw new DOMException(isBrowser ? failedTo(this.#operation) + inBrowser : inNode, 'DataCloneError');
  }

  /** Nothing is taken from its owner until the whole value has been copied. */
  run(value, transfer) {
    const handOvers = transfer.map((object, index) => this.#prepareTransfer(object, index));
    const data = this.#copy(value);
    handOvers.forEach((handOver) => handOver());
    return { data, ports: transfer.filter((object) => object[TRANSFER]).map((port) => this.#copies.get(port)) };
  }

  #prepareTransfer(object, index) {
    if (!isObject(object)) throw hostError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value is not an object');
    const name = object[TRANSFER] ? 'MessagePort' : kindOf(object);
    if (this.#copies.has(object)) {
      this.#refuse(`Transfer list contains duplicate ${name}`, `${name} at index ${index} is a duplicate.`);
    }
    if (object[TRANSFER]) {
      const { heir, handOver } = object[TRANSFER]();
      this.#copies.set(object, heir);
      return handOver;
    }
    if (name !== 'ArrayBuffer') {
      this.#refuse(
        'Found invalid object in transferList.',
        `Value at index ${index} does not have a transferable type.`,
      );
    }
    this.#copy(object);
    return () => object.transfer(0);
  }

  #copy(value) {
    if (typeof value === 'symbol') this.#refuse(`${describe(value)} could not be cloned.`);
    if (!isObject(value)) return value;
    if (this.#copies.has(value)) return this.#copies.get(value);
    const kind = kindOf(value);
    const isPlatformObject = kind !== 'Proxy' && value[CLONE] !== undefined;
    const copy = isPlatformObject ? this.#copyPlatformObject(value) : this.#startCopy(value, kind);
    this.#copies.set(value, copy);
    if (!isPlatformObject) this.#fill(copy, value, kind);
    return copy;
  }

  #copyPlatformObject(object) {
    if (object[CLONE]) return object[CLONE]();
    if (object[TRANSFER]) {
      const inNode = 'Object that needs transfer was found in message but not listed in transferList';
      this.#refuse(inNode, 'A MessagePort could not be cloned because it was not transferred.');
    }
    this.#refuse(
      'Cannot clone object of unsupported type.',
      `${object[Symbol.toStringTag]} object could not be cloned.`,
    );
  }

  /** Makes a copy that lacks only what could lead back to the original. */
  #startCopy(object, kind) {
    switch (kind) {
      case 'Object':
        return {};
      case 'Array':
        return new Array(object.length);
      case 'Map':
        return new Map();
      case 'Set':
        return new Set();
      case 'Date':
        return new Date(Date.prototype.getTime.call(object));
      case 'RegExp':
        return new RegExp(object);
      case 'Error':
        return new (ERRORS[object.name] ?? Error)();
      case 'Boolean':
      case 'Number':
      case 'String':
      case 'BigInt':
        return Object(globalThis[kind].prototype.valueOf.call(object));
      case 'ArrayBuffer':
        if (object.detached) this.#refuse('An ArrayBuffer is detached and could not be cloned.');
        return new Uint8Array(new Uint8Array(object)).buffer;
    }
    if (kind === 'Proxy') this.#refuse('#<Object> could not be cloned.');
    if (!ArrayBuffer.isView(object)) this.#refuse(`${describe(object)} could not be cloned.`);
    const length = kind === 'DataView' ? object.byteLength : object.length;
    return new globalThis[kind](this.#copy(object.buffer), object.byteOffset, length);
  }

  #fill(copy, object, kind) {
    if (kind === 'Map') {
      for (const [key, value] of [...Map.prototype.entries.call(object)]) copy.set(this.#copy(key), this.#copy(value));
    } else if (kind === 'Set') {
      for (const value of [...Set.prototype.values.call(object)]) copy.add(this.#copy(value));
    } else if (kind === 'Error') {
      copy.stack = object.stack;
      for (const key of ['message', 'cause']) {
        const own = Object.getOwnPropertyDescriptor(object, key);
        if (!own || !('value' in own)) continue;
        Object.defineProperty(copy, key, {
          ...DEFINED,
          value: key === 'cause' ? this.#copy(own.value) : `${own.value}`,
        });
      }
    } else if (kind === 'Object' || kind === 'Array') {
      for (const key of Object.keys(object)) {
        // A getter may have deleted it.
        if (!Object.hasOwn(object, key)) continue;
        const value = this.#copy(object[key]);
        if (key in copy) Object.defineProperty(copy, key, { ...DEFINED, enumerable: true, value });
        else copy[key] = value;
      }
    }
  }
}

/**
 * @param {unknown} value
 * @param {Iterable<object> | { transfer?: Iterable<object> }} [options]
 * @param {string} [operation] for Chromium's messages
 * @returns {{ data: unknown, ports: MessagePort[] }}
 */
function cloneMessage(value, options, operation = 'Window.postMessage') {
  const transfer = options?.[Symbol.iterator] ? options : (options?.transfer ?? []);
  return new Copier(operation).run(value, [...transfer]);
}

function structuredClone(value, options = undefined) {
  requireArguments(arguments.length, 'Window.structuredClone', 'value');
  return cloneMessage(value, options?.transfer, 'Window.structuredClone').data;
}

module.exports = { structuredClone, cloneMessage };
