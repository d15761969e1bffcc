// `node:timers/promises`
'use strict';

const timers = require('timers');
const { AbortError, checkObject, checkSignal, checkType } = require('internal/errors');

function check(delay, options) {
  if (delay !== undefined) checkType(delay, 'delay', 'number');
  checkObject(options, 'options');
  const { signal, ref = true } = options;
  checkSignal(signal, 'options.signal');
  checkType(ref, 'options.ref', 'boolean');
  if (signal?.aborted) throw new AbortError(signal);
  return { signal, ref };
}

function wait(delay, options, start, clear) {
  let onAbort, signal;
  const promise = new Promise((resolve, reject) => {
    const checked = check(delay, options);
    const handle = start(resolve);
    if (!checked.ref) handle.unref();
    signal = checked.signal;
    signal?.addEventListener('abort', (onAbort = () => {
      clear(handle);
      reject(new AbortError(signal));
    }));
  });
  if (!signal) return promise;
  // Node's own clean-up goes through one more promise than `finally` does, and the extra ticks can be seen.
  const cleaned = new Promise((resolve, reject) => promise.then(resolve, reject))
    .finally(() => signal.removeEventListener('abort', onAbort));
  return new Promise((resolve, reject) => cleaned.then(resolve, reject));
}

function setTimeout(delay, value, options = {}) {
  return wait(delay, options, (resolve) => timers.setTimeout(resolve, delay, value), timers.clearTimeout);
}

function setImmediate(value, options = {}) {
  return wait(undefined, options, (resolve) => timers.setImmediate(resolve, value), timers.clearImmediate);
}

async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = check(delay, options);
  let owed = 0;
  let wake;
  const interval = timers.setInterval(() => {
    owed++;
    wake?.();
    wake = undefined;
  }, delay);
  const onAbort = () => {
    timers.clearInterval(interval);
    wake?.(Promise.reject(new AbortError(signal)));
    wake = undefined;
  };
  try {
    if (!ref) interval.unref();
    signal?.addEventListener('abort', onAbort, { once: true });
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw new AbortError(signal);
  } finally {
    timers.clearInterval(interval);
    signal?.removeEventListener('abort', onAbort);
  }
}

const scheduler = {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
