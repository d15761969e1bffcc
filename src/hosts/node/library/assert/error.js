// AssertionError, and the messages that it writes for itself.
'use strict';

const { inspect } = require('internal/natives');
const { defineHidden } = require('internal/classes');
const { checkObject } = require('internal/errors');
const diff = require('internal/assert/diff');

const HEADLINES = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  deepEqual: 'Expected values to be loosely deep-equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};
const DIFFED_OPERATORS = ['deepStrictEqual', 'partialDeepStrictEqual', 'strictEqual'];
const LEGEND = '+ actual - expected';
const LONGEST_INLINE = 12;
const MOST_LINES = 50;

const isObject = (value) => typeof value === 'object' && value !== null;
const isReference = (value) => Object(value) === value;
const cut = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);

/** Every property has a line of its own and a fixed place, so that lines can be compared. */
function show(value) {
  const options = {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    sorted: true,
    getters: true,
  };
  return inspect(value, { ...options, showHidden: false, showProxy: false });
}

/** An error without its stack, which would differ between any two. */
function withoutStack(error) {
  const copy = Object.assign({ __proto__: Object.getPrototypeOf(error) }, error);
  Object.defineProperty(copy, 'message', { value: error.message });
  if (!Object.hasOwn(error, 'cause')) return copy;
  return Object.defineProperty(copy, 'cause', {
    value: error.cause instanceof Error ? withoutStack(error.cause) : error.cause,
  });
}

function compareLines(actual, expected, left, right) {
  const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2;
  const length = left.length + right.length;
  if (length - quotes <= LONGEST_INLINE && (actual !== 0 || expected !== 0)) return `\n${left} !== ${right}`;
  const column = left.split('').findIndex((unit, index) => unit !== right[index]);
  return `${LEGEND}\n\n+ ${left}\n- ${right}${length <= 80 && column > 2 ? `\n  ${' '.repeat(column)}^` : ''}`;
}

function describeDifference(actual, expected, operator, message) {
  const [left, right] = [show(actual), show(expected)];
  const [leftLines, rightLines] = [left.split('\n'), right.split('\n')];
  const byReference =
    operator === 'strictEqual' && isReference(actual) && typeof actual === typeof expected && expected;
  let headline = byReference ? 'Expected "actual" to be reference-equal to "expected":' : HEADLINES[operator];
  let body;
  if (leftLines.length === 1 && rightLines.length === 1 && !(isObject(actual) && isObject(expected))) {
    body = compareLines(actual, expected, left, right);
  } else if (left === right) {
    headline = 'Values have same structure but are not reference-equal:';
    const isLong = leftLines.length > MOST_LINES;
    body = isLong ? `\n... Skipped lines\n${leftLines.slice(0, MOST_LINES).join('\n')}\n...}` : `\n${left}`;
  } else {
    const { text, hasSkipped } = diff(leftLines, rightLines, isObject(actual));
    body = `${LEGEND}${hasSkipped ? '\n... Skipped lines' : ''}\n\n${text}`;
  }
  return `${message || headline}\n${body}\n`;
}

function describeSameness(actual, operator) {
  const byReference = operator === 'notStrictEqual' && isReference(actual);
  const headline = byReference ? 'Expected "actual" not to be reference-equal to "expected":' : HEADLINES[operator];
  const lines = show(actual).split('\n');
  if (lines.length === 1) return `${headline}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  return `${headline}\n\n${(lines.length > MOST_LINES ? [...lines.slice(0, 46), '...'] : lines).join('\n')}\n`;
}

function describe(actual, expected, operator) {
  if ([actual, expected].every((value) => value instanceof Error && 'stack' in value)) {
    [actual, expected] = [withoutStack(actual), withoutStack(expected)];
  }
  if (DIFFED_OPERATORS.includes(operator)) return describeDifference(actual, expected, operator);
  if (operator === 'notDeepStrictEqual' || operator === 'notStrictEqual') return describeSameness(actual, operator);
  const [left, right] = [show(actual), show(expected)];
  if (operator === 'notDeepEqual' && left === right) return cut(`${HEADLINES[operator]}\n\n${left}`, 1024);
  const joining = (middle) => cut(left, 512) + middle + cut(right, 512);
  if (operator === 'deepEqual') return `${HEADLINES.deepEqual}\n\n${joining('\n\nshould loosely deep-equal\n\n')}`;
  if (operator !== 'notDeepEqual') return joining(` ${operator} `);
  return `Expected values not to be loosely deep-equal:\n\n${joining('\n\nshould not loosely deep-equal\n\n')}`;
}

function abbreviate(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  // Node keeps the end, oddly.
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

module.exports = class AssertionError extends Error {
  /** @param {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string, stackStartFn?: Function }} options */
  constructor(options) {
    checkObject(options, 'options');
    const { message, actual, expected, operator, stackStartFn = new.target } = options;
    if (message == null) super(describe(actual, expected, operator));
    else if (DIFFED_OPERATORS.includes(operator)) super(describeDifference(actual, expected, operator, message));
    else super(String(message));
    Object.assign(this, {
      generatedMessage: !message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff: 'simple',
    });
    // The stack is written when it is first read, and only its first line shows the code.
    defineHidden(this, 'name', 'AssertionError [ERR_ASSERTION]');
    Error.captureStackTrace(this, stackStartFn);
    void this.stack;
    this.name = 'AssertionError';
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message already shows both values in full. */
  [inspect.custom](depth, options) {
    const { actual, expected } = this;
    Object.assign(this, { actual: abbreviate(actual), expected: abbreviate(expected) });
    const text = inspect(this, { ...options, customInspect: false, depth: 0 });
    Object.assign(this, { actual, expected });
    return text;
  }
};
