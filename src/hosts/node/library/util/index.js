// `node:util`: formatting, and the adapters between callbacks and promises.
'use strict';

const { inspect, format, formatWithOptions, stripVTControlCharacters } = require('internal/natives');
const { defineHidden } = require('internal/classes');
const { newError, invalidType, whenAborted, checkType, checkSignal } = require('internal/errors');

/** Turns a function that takes a callback last into one that returns a promise. */
function promisify(original) {
  checkType(original, 'original', 'function');
  const custom = original[promisify.custom];
  if (custom) {
    checkType(custom, 'util.promisify.custom', 'function');
    return defineHidden(custom, promisify.custom, custom);
  }
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.setPrototypeOf(defineHidden(promisified, promisify.custom, promisified), Object.getPrototypeOf(original));
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = Symbol.for('nodejs.util.promisify.custom');

/** The callback runs in a tick of its own, so that what it throws is an uncaught error and not a rejection. */
function callbackify(original) {
  checkType(original, 'original', 'function');
  function callbackified(...args) {
    const last = args.pop();
    if (typeof last !== 'function') throw invalidType('last argument', 'of type function', last);
    const callback = last.bind(this);
    original.apply(this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) =>
        process.nextTick(callback, reason || Object.assign(newError('ERR_FALSY_VALUE_REJECTION'), { reason })),
    );
  }
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

function inherits(constructor, parent) {
  if (constructor == null) throw invalidType('ctor', 'of type function', constructor);
  if (parent == null) throw invalidType('superCtor', 'of type function', parent);
  if (parent.prototype === undefined) throw invalidType('superCtor.prototype', 'of type object', undefined);
  Object.setPrototypeOf(defineHidden(constructor, 'super_', parent).prototype, parent.prototype);
}

const warnedCodes = new Set();

/** Warns once for the function, or once for all that share a code. */
function deprecate(original, message, code) {
  if (code !== undefined) checkType(code, 'code', 'string');
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned && !warnedCodes.has(code) && !process.noDeprecation) {
      hasWarned = true;
      if (code !== undefined) warnedCodes.add(code);
      process.emitWarning(message, 'DeprecationWarning', code);
    }
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.defineProperty(Object.setPrototypeOf(deprecated, original), 'length', { value: original.length });
}

/** A logger that is silent unless NODE_DEBUG names its section. */
function debuglog(section, onFirstUse) {
  const name = section.toUpperCase();
  const patterns = (process.env.NODE_DEBUG ?? '').toUpperCase().split(',');
  const enabled = patterns.some((pattern) =>
    pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
  );
  function logger(...args) {
    const callback = onFirstUse;
    onFirstUse = undefined;
    callback?.(logger);
    if (enabled) process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`);
  }
  return Object.assign(logger, { enabled });
}

function wantsColor(stream) {
  const { FORCE_COLOR, NO_COLOR } = process.env;
  return FORCE_COLOR === undefined ? Boolean(stream.isTTY) && !NO_COLOR : !['0', 'false'].includes(FORCE_COLOR);
}

/** @param {string | string[]} formats names from `inspect.colors` */
function styleText(formats, text, { validateStream = true, stream = process.stdout } = {}) {
  checkType(text, 'text', 'string');
  const styles = [formats]
    .flat()
    .filter((name) => name !== 'none')
    .map((name) => {
      if (inspect.colors[name]) return inspect.colors[name];
      const names = Object.getOwnPropertyNames(inspect.colors).map((known) => `'${known}'`);
      throw newError('ERR_INVALID_ARG_VALUE', 'format', name, `must be one of: ${names.join(', ')}`);
    });
  if (validateStream && !wantsColor(stream)) return text;
  const escape = (code) => `\x1b[${code}m`;
  // Where a nested style ends, this one starts again. Bold and dim add up, so they are ended first.
  const restart = (inner, [open, close]) =>
    inner.replaceAll(escape(close), (end, offset) =>
      offset + end.length === inner.length ? end : (close === 22 ? end : '') + escape(open),
    );
  return styles.reduceRight(
    (inner, [open, close]) => escape(open) + inner + escape(close),
    styles.reduce(restart, text),
  );
}

async function aborted(signal) {
  checkSignal(signal ?? null, 'signal');
  return signal.aborted ? Promise.resolve() : new Promise((resolve) => whenAborted(signal, resolve));
}

module.exports = {
  aborted,
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  inspect,
  promisify,
  stripVTControlCharacters,
  styleText,
  isArray: Array.isArray,
  isDeepStrictEqual: (...args) => require('internal/util/equality').isDeepStrictEqual(...args),
  parseArgs: (config) => require('internal/util/parse_args')(config),
  toUSVString: (text) => `${text}`.toWellFormed(),
  get types() {
    return require('util/types');
  },
  get TextDecoder() {
    return TextDecoder;
  },
  get TextEncoder() {
    return TextEncoder;
  },
};

for (const name of ['setTimeout', 'setImmediate']) {
  Object.defineProperty(require('timers')[name], promisify.custom, {
    enumerable: true,
    get: () => require('timers/promises')[name],
  });
}
