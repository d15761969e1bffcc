// `AbortController` and `AbortSignal`
'use strict';

const host = require('internal/host');
const { DOMException } = require('internal/web/exception');
const { EventTarget, hooks, defineHandlers, fire } = require('internal/web/event_target');
const {
  INTERNAL,
  defineInterface,
  requireInternal,
  refuseArgument,
  hostError,
  failedTo,
  isObject,
} = require('internal/web/interfaces');

/** @type {(signal: AbortSignal, reason: unknown, options?: { isFromHost: boolean }) => void} */
let abort;
/** @type {(signal: AbortSignal, step: () => void) => () => void} Runs `step` ahead of the listeners, unless undone. */
let onAbort;
/** @type {(value: unknown) => boolean} */
let isSignal;

const abortError = () =>
  new DOMException(host.isBrowser ? 'signal is aborted without reason' : 'This operation was aborted', 'AbortError');

class AbortSignal extends EventTarget {
  #isAborted = false;
  #reason;
  #steps = new Set();
  /** For a signal from `any`: the signals that it follows, none of which is from `any` itself. */
  #sources = null;
  #dependents = new Set();
  #hasHadListener = false;

  static {
    isSignal = (value) => isObject(value) && #steps in value;

    onAbort = (signal, step) => {
      const undo = () => (isSignal(signal) ? signal.#steps.delete(step) : signal.removeEventListener('abort', step));
      if (isSignal(signal)) signal.#steps.add(step);
      else signal.addEventListener('abort', step);
      return undo;
    };

    abort = (source, reason, options) => {
      if (source.#isAborted) return;
      // All are marked before any listener runs.
      const signals = [source, ...source.#dependents];
      for (const signal of signals) {
        signal.#isAborted = true;
        signal.#reason = reason;
        signal.#sources?.forEach((other) => other.#dependents.delete(signal));
      }
      for (const signal of signals) {
        for (const step of signal.#steps) step();
        signal.#steps.clear();
        fire(signal, 'abort', options);
      }
    };
  }

  constructor(token = undefined) {
    requireInternal(token);
    super();
  }

  get aborted() {
    return this.#isAborted;
  }
  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }

  /** Node tells the signals that follow another in the order in which they got their first listener. */
  [hooks.listenersChanged]() {
    if (host.isBrowser || this.#hasHadListener) return;
    this.#hasHadListener = true;
    for (const source of this.#sources ?? []) if (source.#dependents.delete(this)) source.#dependents.add(this);
  }

  static abort(reason = abortError()) {
    const signal = new AbortSignal(INTERNAL);
    signal.#isAborted = true;
    signal.#reason = reason;
    return signal;
  }

  static timeout(delay) {
    const signal = new AbortSignal(INTERNAL);
    const message = host.isBrowser ? 'signal timed out' : 'The operation was aborted due to timeout';
    host.setTimer(function timeout() {
      abort(signal, new DOMException(message, 'TimeoutError'), { isFromHost: true });
    }, checkDelay(delay));
    return signal;
  }

  static any(signals) {
    if (!isObject(signals) || !signals[Symbol.iterator])
      refuseArgument('AbortSignal.any', 1, 'signals', 'Array', signals);
    const sources = [...signals];
    sources.forEach((source, index) => {
      if (!isSignal(source)) refuseArgument('AbortSignal.any', 1, `signals[${index}]`, 'AbortSignal', source);
    });
    const aborted = sources.find((source) => source.#isAborted);
    if (aborted) return AbortSignal.abort(aborted.#reason);
    const signal = new AbortSignal(INTERNAL);
    signal.#sources = sources.flatMap((source) => source.#sources ?? source);
    for (const source of signal.#sources) source.#dependents.add(signal);
    return signal;
  }
}

function checkDelay(delay) {
  if (host.isBrowser) delay = Math.trunc(delay);
  if (typeof delay !== 'number') refuseArgument('AbortSignal.timeout', 1, 'delay', 'number', delay);
  if (Number.isInteger(delay) && delay >= 0 && (host.isBrowser || delay < 2 ** 32)) return delay;
  const range = Number.isInteger(delay) ? '>= 0 && <= 4294967295' : 'an integer';
  throw hostError(
    host.isBrowser ? TypeError : RangeError,
    'ERR_OUT_OF_RANGE',
    `The value of "delay" is out of range. It must be ${range}. Received ${delay}`,
    `${failedTo('AbortSignal.timeout')}Value is outside the 'unsigned long long' value range.`,
  );
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  abort(reason = abortError()) {
    abort(this.#signal, reason);
  }
}

defineHandlers(AbortSignal.prototype, ['abort']);
defineInterface(AbortSignal, { shown: ['aborted'] });
defineInterface(AbortController, { shown: ['signal'] });

module.exports = { AbortController, AbortSignal, onAbort };
