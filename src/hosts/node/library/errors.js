// Node's errors that carry a `code`, and the checks of arguments that throw them.
'use strict';

const { codedError, invalidType, outOfRange, inspect, kindOf } = require('internal/natives');

/** Each code's class and message. The errors for a wrong type or range are worded in Rust, which throws them too. */
const MESSAGES = {
  ERR_AMBIGUOUS_ARGUMENT: [TypeError, (name, detail) => `The "${name}" argument is ambiguous. ${detail}`],
  ERR_BUFFER_OUT_OF_BOUNDS: [
    RangeError,
    (name) => (name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds'),
  ],
  ERR_CONSOLE_WRITABLE_STREAM: [TypeError, (name) => `Console expects a writable stream instance for ${name}`],
  ERR_FALSY_VALUE_REJECTION: [Error, () => 'Promise was rejected with falsy value'],
  ERR_INVALID_ARG_VALUE: [
    TypeError,
    (name, value, reason = 'is invalid') =>
      `The ${name.includes('.') ? 'property' : 'argument'} '${name}' ${reason}. Received ${shortened(inspect(value))}`,
  ],
  ERR_INVALID_BUFFER_SIZE: [RangeError, (bits) => `Buffer size must be a multiple of ${bits}-bits`],
  ERR_INVALID_FILE_URL_HOST: [TypeError, () => 'File URL host must be "localhost" or empty on linux'],
  ERR_INVALID_FILE_URL_PATH: [TypeError, () => 'File URL path must not include encoded / characters'],
  ERR_INVALID_RETURN_VALUE: [
    TypeError,
    (expected, name, value) =>
      `Expected ${expected} to be returned from the "${name}" function but got ${received(value)}.`,
  ],
  ERR_INVALID_URI: [URIError, () => 'URI malformed'],
  ERR_INVALID_URL_SCHEME: [TypeError, (scheme) => `The URL must be of scheme ${scheme}`],
  ERR_METHOD_NOT_IMPLEMENTED: [Error, (name) => `The ${name} method is not implemented`],
  ERR_MISSING_ARGS: [
    TypeError,
    (...names) => `The "${names.join('" and "')}" argument${names.length > 1 ? 's' : ''} must be specified`,
  ],
  ERR_MULTIPLE_CALLBACK: [Error, () => 'Callback called multiple times'],
  ERR_PARSE_ARGS_INVALID_OPTION_VALUE: [TypeError, (message) => message],
  ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL: [
    TypeError,
    (value) => `Unexpected argument '${value}'. This command does not take positional arguments`,
  ],
  ERR_PARSE_ARGS_UNKNOWN_OPTION: [TypeError, (option, hint) => `Unknown option '${option}'${hint}`],
  ERR_STREAM_ALREADY_FINISHED: [Error, (method) => `Cannot call ${method} after a stream was finished`],
  ERR_STREAM_CANNOT_PIPE: [Error, () => 'Cannot pipe, not readable'],
  ERR_STREAM_DESTROYED: [Error, (method) => `Cannot call ${method} after a stream was destroyed`],
  ERR_STREAM_NULL_VALUES: [TypeError, () => 'May not write null values to stream'],
  ERR_STREAM_PREMATURE_CLOSE: [Error, () => 'Premature close'],
  ERR_STREAM_PUSH_AFTER_EOF: [Error, () => 'stream.push() after EOF'],
  ERR_STREAM_UNABLE_TO_PIPE: [Error, () => 'Cannot pipe to a closed or destroyed stream'],
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: [Error, () => 'stream.unshift() after end event'],
  ERR_STREAM_WRITE_AFTER_END: [Error, () => 'write after end'],
  ERR_UNHANDLED_ERROR: [Error, (text) => `Unhandled error. (${text})`],
  ERR_UNKNOWN_ENCODING: [TypeError, (encoding) => `Unknown encoding: ${encoding}`],
  ERR_USE_AFTER_CLOSE: [Error, (name) => `${name} was closed`],
};

const shortened = (text) => (text.length > 128 ? `${text.slice(0, 128)}...` : text);
const received = (value) => invalidType('', '', value).message.split('. Received ')[1];

/** @param {keyof MESSAGES} code */
function newError(code, ...details) {
  const [{ name }, word] = MESSAGES[code];
  return codedError(name, code, word(...details));
}

class AbortError extends Error {
  /** @param {AbortSignal} [signal] */
  constructor(signal) {
    super('The operation was aborted', signal && { cause: signal.reason });
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

const isError = (value) => value instanceof Error || kindOf(value) === 'Error';

/** @param {'string' | 'number' | 'boolean' | 'function' | 'bigint'} type */
function checkType(value, name, type) {
  if (typeof value !== type) throw invalidType(name, `of type ${type}`, value);
}

function checkObject(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw invalidType(name, 'of type object', value);
  }
}

function checkArray(value, name) {
  if (!Array.isArray(value)) throw invalidType(name, 'an instance of Array', value);
}

function checkInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  checkType(value, name, 'number');
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
}

/** A signal is always optional. */
function checkSignal(signal, name) {
  if (signal !== undefined && (typeof signal !== 'object' || signal === null || !('aborted' in signal))) {
    throw invalidType(name, 'an instance of AbortSignal', signal);
  }
}

/**
 * Calls `listener` when a signal aborts, or in a microtask if it already has.
 * @param {AbortSignal | undefined} signal
 * @returns {() => void} stops listening
 */
function whenAborted(signal, listener) {
  if (signal?.aborted) queueMicrotask(() => listener());
  else signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

module.exports = {
  AbortError,
  newError,
  invalidType,
  outOfRange,
  isError,
  whenAborted,
  checkType,
  checkObject,
  checkArray,
  checkInteger,
  checkSignal,
};
