// `node:async_hooks`: values that follow a program across its callbacks and `await`s.
//
// The VM has one context value, which each promise reaction, tick and timer saves and restores. Here it is a map from
// each storage to its store. It is copied and never changed, since older callbacks still hold it.
'use strict';

const { getContext, setContext } = require('internal/natives');
const { defineLacking } = require('internal/classes');
const { checkObject, checkType } = require('internal/errors');

function callInContext(context, callback, thisArg, args) {
  const outer = getContext();
  setContext(context);
  try {
    return Reflect.apply(callback, thisArg, args);
  } finally {
    setContext(outer);
  }
}

let lastAsyncId = 1;

class AsyncResource {
  #context = getContext();
  #id = ++lastAsyncId;

  constructor(type) {
    checkType(type, 'type', 'string');
  }

  runInAsyncScope(callback, thisArg, ...args) {
    return callInContext(this.#context, callback, thisArg, args);
  }

  bind(callback, thisArg) {
    checkType(callback, 'fn', 'function');
    const resource = this;
    function bound(...args) {
      return resource.runInAsyncScope(callback, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: callback.length });
  }

  asyncId() {
    return this.#id;
  }

  /** Only hooks would hear of it, and there are none. */
  emitDestroy() {
    return this;
  }

  static bind(callback, type, thisArg) {
    return new AsyncResource(type || 'bound-anonymous-fn').bind(callback, thisArg);
  }
}

defineLacking(AsyncResource.prototype, 'AsyncResource.prototype', { methods: ['triggerAsyncId'] });

/** @template T */
class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: T, name?: string }} options */
  constructor(options = {}) {
    checkObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = `${options.name ?? ''}`;
  }

  get name() {
    return this.#name;
  }

  /** @returns {T | undefined} */
  getStore() {
    const context = getContext();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  enterWith(store) {
    setContext(new Map(getContext()).set(this, store));
  }

  run(store, callback, ...args) {
    const outer = this.getStore();
    if (Object.is(outer, store)) return Reflect.apply(callback, null, args);
    this.enterWith(store);
    try {
      return Reflect.apply(callback, null, args);
    } finally {
      this.enterWith(outer);
    }
  }

  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  /** The one change in place: callbacks that already hold the present context lose the store too. */
  disable() {
    getContext()?.delete(this);
  }

  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    return AsyncResource.bind((callback, ...args) => callback(...args));
  }
}

module.exports = { AsyncLocalStorage, AsyncResource };
