// `node:events`: EventEmitter, and the functions that turn its events into promises.
'use strict';

const { defineClass } = require('internal/classes');
const { inspect } = require('internal/natives');
const {
  AbortError,
  newError,
  invalidType,
  outOfRange,
  whenAborted,
  checkType,
  checkObject,
  checkSignal,
} = require('internal/errors');

// `console.log` shows an emitter's fields, and programs read them, so they have Node's names and forms: `_events` maps
// a name to its one listener, or to an array of several.
const SHAPE_MODE = Symbol('shapeMode');
const CAPTURES_REJECTIONS = Symbol('kCapture');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
let defaultMaxListeners = 10;

/** @param {{ captureRejections?: boolean }} [options] */
function EventEmitter(options) {
  if (!this._events || this._events === Object.getPrototypeOf(this)._events) clearListeners(this);
  this._maxListeners ||= undefined;
  this[SHAPE_MODE] = false;
  if (options?.captureRejections) checkType(options.captureRejections, 'options.captureRejections', 'boolean');
  this[CAPTURES_REJECTIONS] = options?.captureRejections || EventEmitter.captureRejections;
}

function clearListeners(emitter) {
  emitter._events = { __proto__: null };
  emitter._eventsCount = 0;
}

/** @returns {Function[]} a copy, so that listeners added or removed during an event do not change who gets it */
function listenersOf(emitter, name) {
  const stored = emitter._events?.[name];
  return stored === undefined ? [] : typeof stored === 'function' ? [stored] : stored.slice();
}

const unwrapOnce = (listener) => listener.listener ?? listener;

function add(emitter, name, listener, isFirst) {
  checkType(listener, 'listener', 'function');
  if (emitter._events?.newListener) emitter.emit('newListener', name, unwrapOnce(listener));
  if (!emitter._events) clearListeners(emitter);
  let stored = emitter._events[name];
  if (stored === undefined) {
    emitter._events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof stored === 'function') stored = emitter._events[name] = [stored];
  if (isFirst) stored.unshift(listener);
  else stored.push(listener);
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (limit > 0 && stored.length > limit && !stored.warned) {
    stored.warned = true;
    warnOfLeak(emitter, name, stored.length, limit);
  }
  return emitter;
}

function warnOfLeak(emitter, type, count, limit) {
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(emitter, { depth: -1 })}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  process.emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

function wrapOnce(emitter, name, listener) {
  checkType(listener, 'listener', 'function');
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    emitter.removeListener(name, wrapper);
    hasFired = true;
    return listener.apply(emitter, args);
  }
  const wrapper = Object.assign(onceWrapper.bind(), { listener });
  return wrapper;
}

/** Turns the rejection of an async listener into an `error` event. */
function captureRejection(emitter, result, name, args) {
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, name, ...args);
      return;
    }
    // An async `error` listener that also rejects must not start a loop.
    emitter[CAPTURES_REJECTIONS] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[CAPTURES_REJECTIONS] = true;
    }
  };
  try {
    if (typeof result.then === 'function') result.then(undefined, (error) => process.nextTick(report, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

function checkLimit(limit, name) {
  checkType(limit, name, 'number');
  if (!(limit >= 0)) throw outOfRange(name, '>= 0', limit);
  return limit;
}

defineClass(EventEmitter, null, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(limit) {
    this._maxListeners = checkLimit(limit, 'setMaxListeners');
    return this;
  },

  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  },

  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const listeners = listenersOf(this, name);
    if (name === 'error' && listeners.length === 0) {
      const [context] = args;
      if (context instanceof Error) throw context;
      throw Object.assign(newError('ERR_UNHANDLED_ERROR', inspect(context)), { context });
    }
    for (let index = 0; index < listeners.length; index++) {
      const result = listeners[index].apply(this, args);
      if (result != null && this[CAPTURES_REJECTIONS]) captureRejection(this, result, name, args);
    }
    return listeners.length > 0;
  },

  addListener(name, listener) {
    return add(this, name, listener, false);
  },

  prependListener(name, listener) {
    return add(this, name, listener, true);
  },

  once(name, listener) {
    this.on(name, wrapOnce(this, name, listener));
    return this;
  },

  prependOnceListener(name, listener) {
    this.prependListener(name, wrapOnce(this, name, listener));
    return this;
  },

  removeListener(name, listener) {
    checkType(listener, 'listener', 'function');
    const stored = this._events?.[name];
    const listeners = typeof stored === 'function' ? [stored] : (stored ?? []);
    const index = listeners.findLastIndex((known) => known === listener || known.listener === listener);
    if (index < 0) return this;
    listeners.splice(index, 1);
    if (listeners.length === 1) this._events[name] = listeners[0];
    if (listeners.length === 0) {
      delete this._events[name];
      this._eventsCount--;
    }
    if (this._events.removeListener)
      this.emit('removeListener', name, listeners.length > 0 ? listener : unwrapOnce(listener));
    return this;
  },

  removeAllListeners(...names) {
    if (names.length === 0) {
      // Those who listen for removals hear of all the others before they go themselves.
      const others = this.eventNames().filter((name) => name !== 'removeListener');
      for (const name of [...others, 'removeListener']) this.removeAllListeners(name);
    } else if (this._events?.removeListener) {
      for (const listener of listenersOf(this, names[0]).reverse()) this.removeListener(names[0], listener);
    } else if (this._events?.[names[0]]) {
      delete this._events[names[0]];
      this._eventsCount--;
    }
    return this;
  },

  listeners(name) {
    return listenersOf(this, name).map(unwrapOnce);
  },

  rawListeners(name) {
    return listenersOf(this, name);
  },

  listenerCount(name, listener) {
    const stored = this._events?.[name];
    if (listener == null) return typeof stored === 'function' ? 1 : (stored?.length ?? 0);
    return listenersOf(this, name).filter((known) => known === listener || known.listener === listener).length;
  },

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
});
EventEmitter.prototype.on = EventEmitter.prototype.addListener;
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

/**
 * Listens to an emitter or to an EventTarget.
 * @returns {() => void} stops listening
 */
function listen(source, name, listener, method = 'on') {
  if (typeof source?.on === 'function') {
    source[method](name, listener);
    return () => source.removeListener(name, listener);
  }
  if (typeof source?.addEventListener !== 'function')
    throw invalidType('emitter', 'an instance of EventEmitter', source);
  source.addEventListener(name, listener);
  return () => source.removeEventListener(name, listener);
}

function signalIn(options) {
  checkObject(options, 'options');
  checkSignal(options.signal, 'options.signal');
  if (options.signal?.aborted) throw new AbortError(options.signal);
  return options.signal;
}

const mayFail = (source, name) => name !== 'error' && typeof source.on === 'function';

/** @returns {Promise<unknown[]>} the arguments of the next such event */
async function once(source, name, options = {}) {
  const signal = signalIn(options);
  return new Promise((resolve, reject) => {
    const finishing = (settle) => (...args) => {
      stops.forEach((stop) => stop());
      settle(args);
    };
    const stops = [listen(source, name, finishing(resolve), 'once')];
    if (mayFail(source, name)) stops.push(listen(source, 'error', finishing(([error]) => reject(error)), 'once'));
    stops.push(whenAborted(signal, finishing(() => reject(new AbortError(signal)))));
  });
}

const ASYNC_ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/** @returns {AsyncIterableIterator<unknown[]>} the arguments of each such event */
function on(source, name, options = {}) {
  const signal = signalIn(options);
  const { highWaterMark = Infinity, lowWaterMark = 1, close = [], [on.PICK]: pick = (args) => args } = options;
  const unread = [];
  const readers = [];
  let failure = null;
  let isFinished = false;
  let isPaused = false;

  function deliver(...args) {
    if (readers.length > 0) return readers.shift().resolve({ value: pick(args), done: false });
    if (unread.push(pick(args)) > highWaterMark && !isPaused) {
      isPaused = true;
      source.pause();
    }
  }

  function finish() {
    isFinished = true;
    stops.splice(0).forEach((stop) => stop());
    const result = { value: undefined, done: true };
    readers.splice(0).forEach(({ resolve }) => resolve(result));
    return Promise.resolve(result);
  }

  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = error;
    finish();
  }

  const stops = [listen(source, name, deliver), ...close.map((event) => listen(source, event, finish))];
  if (mayFail(source, name)) stops.push(listen(source, 'error', fail));
  stops.push(whenAborted(signal, () => fail(new AbortError(signal))));

  return {
    __proto__: ASYNC_ITERATOR_PROTOTYPE,
    next() {
      if (unread.length > 0) {
        const value = unread.shift();
        if (isPaused && unread.length < lowWaterMark) {
          isPaused = false;
          if (!isFinished) source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const rejection = Promise.reject(failure);
        failure = null;
        return rejection;
      }
      return isFinished ? finish() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
    },
    return: finish,
    throw(error) {
      if (!(error instanceof Error)) throw invalidType('EventEmitter.AsyncIterator', 'an instance of Error', error);
      fail(error);
    },
  };
}
/** The option by which `readline` yields each line itself rather than an array of it. */
Object.defineProperty(on, 'PICK', { value: Symbol('pick') });

function getEventListeners(source, name) {
  if (typeof source?.listeners === 'function') return source.listeners(name);
  if (!(source instanceof EventTarget))
    throw invalidType('emitter', 'an instance of EventEmitter or EventTarget', source);
  return require('internal/web/event_target')
    .listenersOf(source, name)
    .map(({ callback, original = callback }) => original);
}

/** An EventTarget never warns here, so its limit is only remembered. */
const targetLimits = new WeakMap();

module.exports = Object.assign(EventEmitter, {
  EventEmitter,
  captureRejections: false,
  captureRejectionSymbol,
  errorMonitor,
  once,
  on,
  getEventListeners,
  listenerCount: (emitter, name) => getEventListeners(emitter, name).length,
  getMaxListeners: (source) => source.getMaxListeners?.() ?? targetLimits.get(source) ?? defaultMaxListeners,
  setMaxListeners(limit = defaultMaxListeners, ...sources) {
    checkLimit(limit, 'setMaxListeners');
    if (sources.length === 0) defaultMaxListeners = limit;
    for (const source of sources) {
      if (source.setMaxListeners) source.setMaxListeners(limit);
      else targetLimits.set(source, limit);
    }
  },
  addAbortListener(signal, listener) {
    checkSignal(signal ?? null, 'signal');
    checkType(listener, 'listener', 'function');
    return { __proto__: null, [Symbol.dispose]: whenAborted(signal, listener) };
  },
});

Object.defineProperty(EventEmitter, 'defaultMaxListeners', {
  enumerable: true,
  get: () => defaultMaxListeners,
  set(limit) {
    defaultMaxListeners = checkLimit(limit, 'defaultMaxListeners');
  },
});
