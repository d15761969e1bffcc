// `EventTarget`: lists of listeners, `on…` handlers, and the dispatch of an event along its path.
'use strict';

const host = require('internal/host');
const { noteListener } = require('internal/web/natives');
const { Event, PHASES, stateOf } = require('internal/web/event');
const { defineInterface, requireArguments, refuseArgument, failedTo, isObject } = require('internal/web/interfaces');

/** The keys of the methods with which a kind of target changes how events treat it. Each is optional. */
const hooks = {
  /** `(event) => EventTarget | null`: the next target on the event's path. */
  parent: Symbol('parent'),
  /** `(event, isFromHost) => (() => void) | undefined`: runs before the listeners, and what it returns after them. */
  activate: Symbol('activate'),
  /** `(handler, event) => void`: calls an `on…` handler in a way of its own, as `window.onerror` needs. */
  callHandler: Symbol('callHandler'),
  /** `(type) => void`: a listener has been added or removed. */
  listenersChanged: Symbol('listenersChanged'),
  /** `() => Map<string, Listener[]>`: the listeners of a target that no constructor made, such as a parsed element. */
  listeners: Symbol('listeners'),
};

/**
 * @typedef {object} Listener
 * @property {Function | { handleEvent: Function }} callback
 * @property {boolean} [capture]
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [isRemoved]
 * @property {Function | null} [handler] for an `on…` attribute, its present value
 * @property {() => Function | null} [compile] for an inline handler that nobody has read yet
 */

/** A page's global object is a target too, though no constructor made it. */
const globalListeners = new Map();

/** @type {(target: EventTarget) => Map<string, Listener[]>} */
let tableOf;

class EventTarget {
  #listeners = null;

  static {
    tableOf = (target) => {
      if (isObject(target) && #listeners in target) return (target.#listeners ??= new Map());
      if (host.isBrowser && target === globalThis) return globalListeners;
      if (target?.[hooks.listeners]) return target[hooks.listeners]();
      throw new TypeError(host.isBrowser ? 'Illegal invocation' : 'Value of "this" must be of type EventTarget');
    };
  }

  addEventListener(type, callback, options = undefined) {
    const operation = 'EventTarget.addEventListener';
    requireArguments(arguments.length, operation, 'type', 'listener');
    const { capture, once, passive, signal } = isObject(options) ? options : { capture: options };
    if (signal !== undefined && !(isObject(signal) && 'aborted' in signal)) {
      refuseArgument(operation, 3, 'options.signal', 'AbortSignal', signal);
    }
    if (callback == null || signal?.aborted) return;
    if (!isObject(callback)) refuseArgument(operation, 2, 'listener', 'EventListener', callback);
    const target = this ?? globalThis;
    type = `${type}`;
    if (findListener(target, type, callback, !!capture)) return;
    const listener = addListener(target, type, { callback, capture: !!capture, once: !!once, passive: !!passive });
    if (signal) require('internal/web/abort').onAbort(signal, () => removeListener(target, type, listener));
  }

  removeEventListener(type, callback, options = undefined) {
    requireArguments(arguments.length, 'EventTarget.removeEventListener', 'type', 'listener');
    // Node heeds only the object form here.
    const capture = isObject(options) ? options.capture : host.isBrowser && options;
    const listener = findListener(this ?? globalThis, `${type}`, callback, !!capture);
    if (listener) removeListener(this ?? globalThis, `${type}`, listener);
  }

  dispatchEvent(event) {
    const operation = 'EventTarget.dispatchEvent';
    requireArguments(arguments.length, operation, 'event');
    const state = stateOf(event) ?? refuseArgument(operation, 1, 'event', 'Event', event);
    if (state.path.length > 0) throw alreadyDispatched(operation, state.type);
    return dispatch(this ?? globalThis, event, { isTrusted: false });
  }
}

defineInterface(EventTarget, { shown: [], tooDeep: (target) => target.constructor.name });

function alreadyDispatched(operation, type) {
  if (host.isBrowser) {
    const { DOMException } = require('internal/web/exception');
    return new DOMException(`${failedTo(operation)}The event is already being dispatched.`, 'InvalidStateError');
  }
  return Object.assign(new Error(`The event "${type}" is already being dispatched`), { code: 'ERR_EVENT_RECURSION' });
}

const NO_LISTENERS = [];

/** @returns {Listener[]} */
const listenersOf = (target, type) => tableOf(target).get(type) ?? NO_LISTENERS;

const findListener = (target, type, callback, capture) =>
  listenersOf(target, type).find((listener) => listener.callback === callback && listener.capture === capture);

function addListener(target, type, listener) {
  const table = tableOf(target);
  if (!table.get(type)?.push(listener)) table.set(type, [listener]);
  noteListener(listener, target, type, listener.callback);
  target[hooks.listenersChanged]?.(type);
  return listener;
}

function removeListener(target, type, listener) {
  if (listener.isRemoved) return;
  listener.isRemoved = true;
  noteListener(listener);
  const listeners = listenersOf(target, type);
  listeners.splice(listeners.indexOf(listener), 1);
  target[hooks.listenersChanged]?.(type);
}

/**
 * Sends an event down to its target and back up, and says whether no listener cancelled it.
 * @param {object} [options]
 * @param {boolean} [options.isFromHost] No script is on the stack, so microtasks run after each listener.
 * @param {boolean} [options.isTrusted]
 * @param {EventTarget} [options.shownTarget] What `event.target` gives: the window's `load` names the document.
 */
function dispatch(target, event, { isFromHost = false, isTrusted = true, shownTarget = target } = {}) {
  const state = stateOf(event);
  const path = [];
  for (let next = target; next; next = next[hooks.parent]?.(event)) path.push(next);
  state.path = path;
  state.target = shownTarget;
  state.isTrusted = isTrusted;
  const finishActivation = target[hooks.activate]?.(event, isFromHost);

  const visit = (index, phase) => {
    const listeners = listenersOf(path[index], state.type);
    if (state.isStopped || listeners.length === 0) return;
    state.currentTarget = path[index];
    state.phase = index === 0 ? PHASES.AT_TARGET : phase;
    // Node has no phases: it calls a target's listeners in the order in which they were added.
    const capture = phase === PHASES.CAPTURING_PHASE;
    for (const listener of listeners.filter((listener) => !host.isBrowser || listener.capture === capture)) {
      if (!listener.isRemoved) callListener(listener, path[index], event, isFromHost);
      if (state.isStoppedImmediately) break;
    }
  };
  try {
    if (host.isBrowser) for (let index = path.length - 1; index >= 0; index--) visit(index, PHASES.CAPTURING_PHASE);
    for (let index = 0; index < (state.bubbles ? path.length : 1); index++) visit(index, PHASES.BUBBLING_PHASE);
  } finally {
    state.path = [];
    state.phase = PHASES.NONE;
    state.currentTarget = null;
    if (host.isBrowser) state.isStopped = state.isStoppedImmediately = false;
  }
  finishActivation?.();
  return !state.isCanceled;
}

/** Dispatches a plain event of the host's. */
const fire = (target, type, options) => dispatch(target, new Event(type), options);

let currentEvent;

function callListener(listener, target, event, isFromHost) {
  const state = stateOf(event);
  const { callback } = listener;
  const outerEvent = currentEvent;
  if (listener.once) removeListener(target, state.type, listener);
  currentEvent = event;
  state.isInPassiveListener = listener.passive;
  try {
    const isFunction = typeof callback === 'function';
    const result = isFunction ? callback.call(target, event) : callback.handleEvent?.(event);
    // Node treats an async listener's rejection as it does a throw.
    if (!host.isBrowser && typeof result?.then === 'function') result.then(undefined, host.reportError);
  } catch (error) {
    host.reportError(error);
  }
  if (isFromHost) host.microtaskCheckpoint();
  // A quirk of Node's: only the first listener sees the event as being dispatched.
  if (!host.isBrowser) Object.assign(state, { currentTarget: null, phase: PHASES.NONE, path: [] });
  state.isInPassiveListener = false;
  currentEvent = outerEvent;
}

const findHandler = (target, type) => listenersOf(target, type).find((listener) => 'handler' in listener);

/** The value of `target.on<type>`. */
function getHandler(target, type) {
  const listener = findHandler(target, type);
  if (listener?.compile) {
    const { compile } = listener;
    listener.compile = undefined;
    listener.handler = compile();
  }
  return listener?.handler ?? null;
}

/**
 * Sets `target.on<type>`. A handler that replaces another keeps its place among the listeners.
 * @param {Function | null} handler
 * @param {() => Function | null} [compile] makes the handler when it is first needed, as for an inline attribute
 */
function setHandler(target, type, handler, compile) {
  let listener = findHandler(target, type);
  if (typeof handler !== 'function' && !compile) return listener && removeListener(target, type, listener);
  listener ??= addListener(target, type, { callback: callHandler, capture: false, handler: null });
  listener.handler = handler;
  listener.compile = compile;
  noteListener(listener, target, type, handler);
}

function callHandler(event) {
  const state = stateOf(event);
  const handler = getHandler(this, state.type);
  if (handler && this[hooks.callHandler]) return this[hooks.callHandler](handler, event);
  const result = handler?.call(this, event);
  if (result === false && host.isBrowser) state.cancel();
  return result;
}

/** Gives `holder`, which is usually a prototype, an `on…` accessor for each type. */
function defineHandlers(holder, types) {
  for (const type of types) {
    Object.defineProperty(holder, `on${type}`, {
      get() {
        return getHandler(this ?? globalThis, type);
      },
      set(handler) {
        setHandler(this ?? globalThis, type, handler);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

module.exports = {
  EventTarget,
  hooks,
  dispatch,
  fire,
  defineHandlers,
  getHandler,
  setHandler,
  listenersOf,
  addListener,
  removeListener,
  /** What `window.event` gives. */
  currentEvent: () => currentEvent,
};
