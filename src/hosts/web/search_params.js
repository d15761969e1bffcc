// `URLSearchParams`
'use strict';

const { isBrowser } = require('internal/host');
const { parseQuery, encodeQueryPart } = require('internal/web/natives');
const {
  INSPECT,
  defineInterface,
  definePairIteration,
  forbidCloning,
  requireArguments,
  hostError,
  failedTo,
  isObject,
  withPair,
  toUSVString,
} = require('internal/web/interfaces');

/** @type {(parameters: URLSearchParams, search: string, onChange: () => void) => void} Ties it to a URL's query. */
let attach;

const pairsInQuery = (query) => parseQuery(query.startsWith('?') ? query.slice(1) : query);

function pairsIn(init) {
  if (init === null && !isBrowser) return [];
  if (!isObject(init)) return pairsInQuery(`${init}`);
  if (init[Symbol.iterator] == null) return Object.entries(init).map((pair) => pair.map(toUSVString));
  return Array.from(init, (entry) => {
    const pair = isObject(entry) && entry[Symbol.iterator] ? [...entry] : [];
    if (pair.length === 2) return pair.map(toUSVString);
    const inBrowser = `${failedTo('URLSearchParams')}Sequence initializer must only contain pair elements`;
    throw hostError(
      TypeError,
      'ERR_INVALID_TUPLE',
      'Each query pair must be an iterable [name, value] tuple',
      inBrowser,
    );
  });
}

/** Tests a pair for a name, and for a value if one is given. */
function matcher(name, value) {
  name = toUSVString(name);
  if (value !== undefined) value = toUSVString(value);
  return (pair) => pair[0] === name && (value === undefined || pair[1] === value);
}

class URLSearchParams {
  /** @type {[string, string][]} */
  #pairs;
  #onChange;

  static {
    attach = (parameters, search, onChange) => {
      parameters.#pairs = pairsInQuery(search);
      parameters.#onChange = onChange;
    };
    definePairIteration(this, (parameters) => parameters.#pairs);
  }

  constructor(init = '') {
    this.#pairs = pairsIn(init);
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    requireArguments(arguments.length, 'URLSearchParams.append', 'name', 'value');
    this.#pairs.push([toUSVString(name), toUSVString(value)]);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    requireArguments(arguments.length, 'URLSearchParams.delete', 'name');
    const matches = matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#onChange?.();
  }

  get(name) {
    requireArguments(arguments.length, 'URLSearchParams.get', 'name');
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name) {
    requireArguments(arguments.length, 'URLSearchParams.getAll', 'name');
    return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  has(name, value = undefined) {
    requireArguments(arguments.length, 'URLSearchParams.has', 'name');
    return this.#pairs.some(matcher(name, value));
  }

  set(name, value) {
    requireArguments(arguments.length, 'URLSearchParams.set', 'name', 'value');
    this.#pairs = withPair(this.#pairs, [toUSVString(name), toUSVString(value)]);
    this.#onChange?.();
  }

  sort() {
    this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
    this.#onChange?.();
  }

  toString() {
    return this.#pairs.map(([name, value]) => `${encodeQueryPart(name)}=${encodeQueryPart(value)}`).join('&');
  }

  [INSPECT](depth, options, inspect) {
    if (!(#pairs in this)) return this;
    if (depth < 0) return options.stylize('[Object]', 'special');
    const show = (options) => this.#pairs.map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
    const isLong = show({ ...options, colors: false }).join(', ').length > options.breakLength;
    const entries = show(options).map((entry) => (isLong ? '\n  ' : ' ') + entry);
    return `${this.constructor.name} {${entries.length > 0 ? `${entries} ` : ''}}`;
  }
}

forbidCloning(URLSearchParams);
defineInterface(URLSearchParams);

module.exports = { URLSearchParams, attach };
