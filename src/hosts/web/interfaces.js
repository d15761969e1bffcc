// What makes a class look like one of the web's interfaces, and the errors whose wording depends on the host.
'use strict';

const { isBrowser } = require('internal/host');

const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** Our own code passes it to the constructors that programs may not call. */
const INTERNAL = Symbol('internal');

/**
 * Makes a class's members enumerable, and gives it its tag.
 * @param {Function} constructor
 * @param {{ constants?: Record<string, number>, shown?: string[] }} [options] `shown` is what `console.log` prints.
 */
function defineInterface(constructor, { constants = {}, shown } = {}) {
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
  if (shown) defineInspection(constructor, (object) => pick(object, shown));
}

const pick = (object, keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

/**
 * Has `console.log` print an instance as its class's name and then `contents(instance)`.
 * @param {Function} constructor
 * @param {(instance: object) => unknown} contents
 */
function defineInspection(constructor, contents) {
  function value(depth, options, inspect) {
    if (!(this instanceof constructor)) return this;
    const { name } = this.constructor;
    return depth < 0 ? `[${name}]` : `${name} ${inspect(contents(this), { ...options, depth })}`;
  }
  Object.defineProperty(constructor.prototype, INSPECT, { value, writable: true, configurable: true });
}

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

/** Throws because the argument called `name`, which is number `position` from one, is no instance of `type`. */
function refuseArgument(operation, position, name, type, value) {
  if (isBrowser) throw new TypeError(`${failedTo(operation)}parameter ${position} is not of type '${type}'.`);
  const expected = /^[a-z]/.test(type) ? `of type ${type}` : `an instance of ${type}`;
  require('internal/checks').invalidArgumentType(name, expected, value);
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
  INSPECT, INTERNAL, defineInterface, defineInspection, pick, isObject,
  hostError, failedTo, requireArguments, refuseArgument, requireInternal, unsupported,
};
