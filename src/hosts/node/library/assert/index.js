// `node:assert`: checks that throw an AssertionError.
'use strict';

const { inspect, callerLine, kindOf } = require('internal/natives');
const { newError, invalidType, isError, checkType } = require('internal/errors');
const { isDeepEqual, isDeepStrictEqual, isPartiallyEqual } = require('internal/util/equality');
const AssertionError = require('internal/assert/error');

const NO_EXCEPTION = Symbol('no exception');
const isRegExp = (value) => kindOf(value) === 'RegExp';

/**
 * Throws the program's own error if its message is one, or else an AssertionError.
 * @param {Function} assertion the stack starts at its caller
 * @param {() => string} [explain] words the failure when the program gave no message
 */
function raise(assertion, { message, actual, expected, operator = assertion.name }, explain) {
  if (message instanceof Error) throw message;
  const error = new AssertionError({
    message: message ?? explain?.(),
    actual,
    expected,
    operator,
    stackStartFn: assertion,
  });
  error.generatedMessage = !message;
  throw error;
}

/** The source text of the call to `assertion`, as far as it is on one line. */
function callText(assertion) {
  const place = callerLine(assertion);
  if (!place) return undefined;
  const start = place.line.slice(0, place.column).search(/(?:[\w$]+\??\.)*$/);
  const rest = place.line.slice(place.column);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) return place.line.slice(start, place.column + index + 1);
  }
  return place.line.slice(start);
}

function checkTruthy(assertion, args) {
  const [actual, message] = args;
  if (actual) return;
  raise(assertion, { message, actual, expected: true, operator: '==' }, () => {
    if (args.length === 0) return 'No value argument passed to `assert.ok()`';
    const text = callText(assertion);
    return text && `The expression evaluated to a falsy value:\n\n  ${text}\n`;
  });
}

function comparison(name, holds, operator = name) {
  const { [name]: assertion } = {
    [name](actual, expected, message) {
      if (arguments.length < 2) throw newError('ERR_MISSING_ARGS', 'actual', 'expected');
      if (!holds(actual, expected)) raise(assertion, { message, actual, expected, operator });
    },
  };
  return { [name]: assertion };
}

const not = (holds) => (actual, expected) => !holds(actual, expected);
const isLooselyEqual = (actual, expected) => actual == expected || Object.is(actual, expected);

function checkMatch(assertion, shouldMatch, actual, expected, message) {
  if (!isRegExp(expected)) throw invalidType('regexp', 'an instance of RegExp', expected);
  if (typeof actual === 'string' && (expected.exec(actual) !== null) === shouldMatch) return;
  raise(assertion, { message, actual, expected }, () =>
    typeof actual === 'string'
      ? mismatch(shouldMatch ? 'did not match' : 'was expected to not match', expected, actual)
      : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`,
  );
}

function mismatch(verdict, pattern, text) {
  return `The input ${verdict} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;
}

function exceptionOf(block) {
  checkType(block, 'fn', 'function');
  try {
    block();
  } catch (exception) {
    return exception;
  }
  return NO_EXCEPTION;
}

async function rejectionOf(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (typeof promise?.then !== 'function' || typeof promise.catch !== 'function') {
    if (promise !== source) throw newError('ERR_INVALID_RETURN_VALUE', 'instance of Promise', 'promiseFn', promise);
    throw invalidType('promiseFn', 'of type function or an instance of Promise', source);
  }
  try {
    await promise;
  } catch (reason) {
    return reason;
  }
  return NO_EXCEPTION;
}

/** What a failed `throws` shows of each side: the properties that were compared. */
class Comparison {}

const matchesText = (actual, expected) => typeof actual === 'string' && isRegExp(expected) && expected.test(actual);

/** @returns {(() => string) | undefined} the explanation, if `actual` lacks one of the expected properties */
function compareProperties(actual, expected) {
  const difference = (left, right) => () =>
    new AssertionError({ actual: left, expected: right, operator: 'deepStrictEqual' }).message;
  if (typeof actual !== 'object' || actual === null) return difference(actual, expected);
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  if (keys.length === 0) throw newError('ERR_INVALID_ARG_VALUE', 'error', expected, 'may not be an empty object');
  const [left, right] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in actual) left[key] = actual[key];
    right[key] = matchesText(actual[key], expected[key]) ? actual[key] : expected[key];
  }
  return isDeepStrictEqual(left, right) ? undefined : difference(left, right);
}

const isErrorClass = (value) => value === Error || Error.isPrototypeOf(value);

/** @returns {(() => string) | undefined} the explanation, if the exception is not what was expected */
function judgeException(actual, expected) {
  if (isRegExp(expected)) {
    return expected.test(String(actual)) ? undefined : () => mismatch('did not match', expected, String(actual));
  }
  if (typeof expected !== 'function') return compareProperties(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (isErrorClass(expected)) {
    return () => {
      const start = `The error is expected to be an instance of "${expected.name}". Received `;
      if (!isError(actual)) return `${start}"${inspect(actual, { depth: -1 })}"`;
      const name = actual.constructor?.name || actual.name;
      const received = name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
      return start + received + (actual.message ? `\n\nError message:\n\n${actual.message}` : '');
    };
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  return () =>
    `The ${expected.name ? `"${expected.name}" ` : ''}validation function is expected to return "true". ` +
    `Received ${inspect(verdict)}${isError(actual) ? `\n\nCaught error:\n\n${actual}` : ''}`;
}

/** @param {'exception' | 'rejection'} noun */
function expectFailure(assertion, noun, actual, expected, message) {
  if (typeof expected === 'string' && message === undefined) {
    if (actual === expected || actual?.message === expected) {
      const subject = actual === expected ? 'error' : 'error message';
      throw newError(
        'ERR_AMBIGUOUS_ARGUMENT',
        'error/message',
        `The ${subject} "${expected}" is identical to the message.`,
      );
    }
    [expected, message] = [undefined, expected];
  } else if (expected != null && Object(expected) !== expected) {
    throw invalidType('error', 'of type function or an instance of Error, RegExp, or Object', expected);
  }
  if (actual === NO_EXCEPTION) {
    const details = (expected?.name ? ` (${expected.name})` : '') + (message ? `: ${message}` : '.');
    raise(assertion, { message: `Missing expected ${noun}${details}`, expected });
  }
  const explain = expected && judgeException(actual, expected);
  if (explain) raise(assertion, { message, actual, expected }, explain);
}

/** An exception of another kind than the one named is simply thrown on. */
function expectSuccess(assertion, noun, actual, expected, message) {
  if (actual === NO_EXCEPTION) return;
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    throw invalidType('expected', 'of type function or an instance of RegExp', expected);
  }
  if (expected && judgeException(actual, expected)) throw actual;
  const text = `Got unwanted ${noun}${message ? `: ${message}` : '.'}\nActual message: "${actual?.message}"`;
  raise(assertion, { message: text, actual, expected });
}

function ok(...args) {
  checkTruthy(ok, args);
}

function strict(...args) {
  checkTruthy(strict, args);
}

const assert = Object.assign(ok, {
  AssertionError,
  ok,
  ...comparison('equal', isLooselyEqual, '=='),
  ...comparison('notEqual', not(isLooselyEqual), '!='),
  ...comparison('deepEqual', isDeepEqual),
  ...comparison('notDeepEqual', not(isDeepEqual)),
  ...comparison('deepStrictEqual', isDeepStrictEqual),
  ...comparison('notDeepStrictEqual', not(isDeepStrictEqual)),
  ...comparison('strictEqual', Object.is),
  ...comparison('notStrictEqual', not(Object.is)),
  ...comparison('partialDeepStrictEqual', isPartiallyEqual),

  fail(message) {
    raise(assert.fail, { message }, () => 'Failed');
  },
  match(text, pattern, message) {
    checkMatch(assert.match, true, text, pattern, message);
  },
  doesNotMatch(text, pattern, message) {
    checkMatch(assert.doesNotMatch, false, text, pattern, message);
  },
  throws(block, expected, message) {
    expectFailure(assert.throws, 'exception', exceptionOf(block), expected, message);
  },
  doesNotThrow(block, expected, message) {
    expectSuccess(assert.doesNotThrow, 'exception', exceptionOf(block), expected, message);
  },
  async rejects(source, expected, message) {
    expectFailure(assert.rejects, 'rejection', await rejectionOf(source), expected, message);
  },
  async doesNotReject(source, expected, message) {
    expectSuccess(assert.doesNotReject, 'rejection', await rejectionOf(source), expected, message);
  },
  ifError(actual) {
    if (actual == null) return;
    const text = typeof actual.message === 'string' ? actual.message || actual.constructor?.name : inspect(actual);
    raise(assert.ifError, { message: `ifError got unwanted exception: ${text}`, actual, expected: null });
  },
  strict,
});

Object.assign(strict, assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});

module.exports = assert;
