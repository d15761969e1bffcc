// `Headers`
'use strict';

const { isBrowser } = require('internal/host');
const {
  defineInterface,
  defineInspection,
  definePairIteration,
  forbidCloning,
  requireArgumentCount,
  hostError,
  failedTo,
  isObject,
} = require('internal/web/interfaces');

/** What a header's name and a method may be made of. */
const isToken = (text) => /^[\w!#$%&'*+.^`|~-]+$/.test(text);

function refuse(method, inNode, inBrowser) {
  throw hostError(TypeError, undefined, inNode, failedTo(method ? `Headers.${method}` : 'Headers') + inBrowser);
}

function checkName(method, name) {
  name = `${name}`;
  if (!isToken(name)) refuse(method, `Headers.${method}: "${name}" is an invalid header name.`, 'Invalid name');
  return name.toLowerCase();
}

function checkValue(method, value) {
  const text = `${value}`;
  const index = text.search(/[^\0-\xff]/);
  if (index >= 0) {
    const reason = `the character at index ${index} has a value of ${text.charCodeAt(index)} which is greater than 255`;
    const inNode = `Cannot convert argument to a ByteString because ${reason}.`;
    refuse(method, inNode, 'String contains non ISO-8859-1 code point.');
  }
  const [trimmed] = /[^\t\n\r ](.*[^\t\n\r ])?/s.exec(text) ?? [''];
  if (/[\0\r\n]/.test(trimmed)) {
    refuse(method, `Headers.${method}: "${trimmed}" is an invalid header value.`, 'Invalid value');
  }
  return trimmed;
}

/** @type {(headers: Headers, pairs?: [string, string][]) => Headers} Adds `pairs` unchecked, and forbids changes. */
let seal;
/** @type {(headers: Headers) => Headers} */
let copyHeaders;

class Headers {
  /** @type {Map<string, { name: string, values: string[] }>} By the name in lower case. */
  #table = new Map();
  /** What iteration gives, until the next change. */
  #sorted = null;
  #isSealed = false;

  static {
    seal = (headers, pairs = []) => {
      for (const [name, value] of pairs) headers.#add(name, name, value);
      headers.#isSealed = true;
      return headers;
    };
    copyHeaders = (headers) => {
      const copy = new Headers();
      for (const [key, { name, values }] of headers.#table) copy.#table.set(key, { name, values: [...values] });
      copy.#isSealed = headers.#isSealed;
      return copy;
    };
    definePairIteration(this, (headers) => (headers.#sorted ??= headers.#sort()));
    const asWritten = (headers) => [...headers.#table].map(([key, { name }]) => [name, headers.get(key)]);
    defineInspection(this, (headers) => Object.fromEntries(asWritten(headers)), null);
  }

  constructor(init = {}) {
    if (!isObject(init)) refuse('', 'Headers constructor: init must be an object.', 'The provided value is not valid.');
    for (const entry of init[Symbol.iterator] ? init : Object.entries(init)) {
      const pair = isObject(entry) ? [...entry] : [entry];
      if (pair.length !== 2) {
        refuse(
          '',
          `Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`,
          'Invalid value',
        );
      }
      this.#add(checkName('append', pair[0]), `${pair[0]}`, checkValue('append', pair[1]));
    }
  }

  #add(key, name, value) {
    if (!this.#table.get(key)?.values.push(value)) this.#table.set(key, { name, values: [value] });
  }

  #startChange(method, name) {
    const key = checkName(method, name);
    if (this.#isSealed) refuse(method, 'immutable', 'Headers are immutable');
    this.#sorted = null;
    return key;
  }

  /** Cookies are the one header whose values cannot be joined. */
  #sort() {
    const valuesOf = (key) => (key === 'set-cookie' ? this.getSetCookie() : [this.get(key)]);
    return [...this.#table.keys()].sort().flatMap((key) => valuesOf(key).map((value) => [key, value]));
  }

  append(name, value) {
    requireArgumentCount(arguments.length, 'Headers.append', 2);
    this.#add(this.#startChange('append', name), `${name}`, checkValue('append', value));
  }

  set(name, value) {
    requireArgumentCount(arguments.length, 'Headers.set', 2);
    this.#table.set(this.#startChange('set', name), { name: `${name}`, values: [checkValue('set', value)] });
  }

  delete(name) {
    requireArgumentCount(arguments.length, 'Headers.delete', 1);
    this.#table.delete(this.#startChange('delete', name));
  }

  get(name) {
    requireArgumentCount(arguments.length, 'Headers.get', 1);
    const key = this.#table.has(name) ? name : checkName('get', name);
    return this.#table.get(key)?.values.join(key === 'cookie' && !isBrowser ? '; ' : ', ') ?? null;
  }

  has(name) {
    requireArgumentCount(arguments.length, 'Headers.has', 1);
    return this.#table.has(checkName('has', name));
  }

  getSetCookie() {
    return [...(this.#table.get('set-cookie')?.values ?? [])];
  }
}

forbidCloning(Headers);
defineInterface(Headers);

module.exports = { Headers, seal, copyHeaders, isToken };
