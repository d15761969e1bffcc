// `node:querystring`: the older reader and writer of `a=1&b=2`.
'use strict';

const { newError } = require('internal/errors');

function escape(value) {
  const text = `${value}`;
  if (!text.isWellFormed()) throw newError('ERR_INVALID_URI');
  return encodeURIComponent(text);
}

/** It never throws: a stray `%` stays, and bytes that are not UTF-8 become U+FFFD. */
function unescape(text) {
  return `${text}`.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function primitiveText(value) {
  return ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value) ? `${value}` : '';
}

function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = options?.encodeURIComponent ?? module.exports.escape;
  const pairs = Object.entries(object).flatMap(([key, values]) =>
    [values].flat().map((value) => encode(key) + (equals || '=') + encode(primitiveText(value))),
  );
  return pairs.join(separator || '&');
}

function parse(text, separator, equals, options) {
  const object = { __proto__: null };
  if (typeof text !== 'string') return object;
  const { maxKeys = 1000, decodeURIComponent: custom } = options ?? {};
  const decode = (part) => {
    try {
      return custom ? custom(part.replaceAll('+', '%20')) : module.exports.unescape(part.replaceAll('+', ' '));
    } catch {
      return unescape(part.replaceAll('+', ' '));
    }
  };
  equals ||= '=';
  for (const pair of text.split(separator || '&', maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)) {
    if (pair === '') continue;
    const [first, ...rest] = pair.split(equals);
    const [key, value] = [decode(first), decode(rest.join(equals))];
    if (Array.isArray(object[key])) object[key].push(value);
    else object[key] = key in object ? [object[key], value] : value;
  }
  return object;
}

module.exports = { unescape, escape, stringify, encode: stringify, parse, decode: parse };
