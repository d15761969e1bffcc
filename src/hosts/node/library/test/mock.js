// `mock.fn` and `mock.method`: functions that remember their calls.
'use strict';

const { unsupported } = require('internal/natives');
const { checkType } = require('internal/errors');

/** Gives a stand-in for `original`, whose `mock` property has the calls. */
function spyOn(original, implementation, times, undo) {
  const once = new Map();
  let calls = [];
  const mock = {
    get calls() { return calls.slice(); },
    callCount: () => calls.length,
    resetCalls() { calls = []; },
    mockImplementation(next) { implementation = next; },
    mockImplementationOnce(next, call = calls.length) { once.set(call, next); },
    restore() {
      implementation = original;
      undo?.();
    },
  };
  function record(given, target, receiver) {
    const action = once.get(calls.length) ?? implementation;
    once.delete(calls.length);
    const call = { arguments: given, error: undefined, result: undefined, stack: new Error(), target, this: receiver };
    try {
      call.result = target ? Reflect.construct(action, given, target) : Reflect.apply(action, receiver, given);
      if (target) Object.assign(call, { target: original, this: call.result });
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      if (calls.push(call) === times) mock.restore();
    }
  }
  return new Proxy(original, {
    apply: (_, receiver, given) => record(given, undefined, receiver),
    construct: (_, given, target) => record(given, target),
    get: (_, key, receiver) => (key === 'mock' ? mock : Reflect.get(original, key, receiver)),
  });
}

const functionsIn = (given) => given.filter((item) => typeof item === 'function');
const optionsIn = (given) => given.find((item) => typeof item === 'object') ?? {};

class MockTracker {
  #spies = [];

  fn(...given) {
    const [original = function () {}, implementation = original] = functionsIn(given);
    return this.#keep(spyOn(original, implementation, optionsIn(given).times));
  }

  method(object, name, ...given) {
    const { getter, setter, times } = optionsIn(given);
    const field = getter ? 'get' : setter ? 'set' : 'value';
    let descriptor;
    for (let holder = object; holder && !descriptor; holder = Object.getPrototypeOf(holder)) {
      descriptor = Object.getOwnPropertyDescriptor(holder, name);
    }
    const original = descriptor?.[field];
    checkType(original, 'methodName', 'function');
    const undo = () => Object.defineProperty(object, name, descriptor);
    const spy = spyOn(original, functionsIn(given)[0] ?? original, times, undo);
    Object.defineProperty(object, name, { ...descriptor, [field]: spy });
    return this.#keep(spy);
  }

  getter(object, name, ...given) {
    return this.method(object, name, ...functionsIn(given), { ...optionsIn(given), getter: true });
  }

  setter(object, name, ...given) {
    return this.method(object, name, ...functionsIn(given), { ...optionsIn(given), setter: true });
  }

  restoreAll() {
    for (const spy of this.#spies.toReversed()) spy.mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#spies = [];
  }

  get timers() {
    throw unsupported('mock.timers (plain timers take no real time on the virtual clock)');
  }

  module() { throw unsupported('mock.module'); }
  property() { throw unsupported('mock.property'); }

  #keep(spy) {
    this.#spies.push(spy);
    return spy;
  }
}

module.exports = { MockTracker };
