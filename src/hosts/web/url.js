// `URL`. Rust parses, and this keeps the parts.
'use strict';

const { isBrowser } = require('internal/host');
const { parseURL, changeURL } = require('internal/web/natives');
const { URLSearchParams, attach } = require('internal/web/search_params');
const { defineInterface, forbidCloning, requireArguments, failedTo, unsupported } = require('internal/web/interfaces');

const SETTABLE = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];

function parseOrThrow(input, base) {
  const parts = parseURL(input, base);
  if (parts) return parts;
  const isBaseAtFault = base !== undefined && !parseURL(base);
  if (isBrowser) throw new TypeError(`${failedTo('URL')}Invalid ${isBaseAtFault ? 'base ' : ''}URL`);
  const details = { code: 'ERR_INVALID_URL', input: `${input}`, ...(base !== undefined && { base: `${base}` }) };
  throw Object.assign(new TypeError('Invalid URL'), details);
}

class URL {
  #parts;
  #parameters;
  /** The query is written back only when it is read, so that adding many parameters takes linear time. */
  #isQueryStale = false;

  static {
    for (const name of SETTABLE) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return this.#current[name];
        },
        set(value) {
          this.#parts = changeURL(this.#current.href, name, value);
          if (name === 'search') this.#attachParameters();
        },
        configurable: true,
      });
    }
  }

  constructor(url, base = undefined) {
    requireArguments(arguments.length, 'URL', 'url');
    this.#parts = parseOrThrow(url, base);
  }

  static canParse(url, base = undefined) {
    requireArguments(arguments.length, 'URL.canParse', 'url');
    return parseURL(url, base) !== undefined;
  }

  static parse(url, base = undefined) {
    requireArguments(arguments.length, 'URL.parse', 'url');
    const parts = parseURL(url, base);
    return parts ? new URL(parts.href) : null;
  }

  static createObjectURL() {
    throw unsupported('URL.createObjectURL');
  }

  /** No address can have been made, so there is none to forget. */
  static revokeObjectURL() {}

  get #current() {
    if (this.#isQueryStale) this.#parts = changeURL(this.#parts.href, 'search', this.#parameters.toString());
    this.#isQueryStale = false;
    return this.#parts;
  }

  #attachParameters() {
    this.#isQueryStale = false;
    if (this.#parameters) attach(this.#parameters, this.#parts.search, () => (this.#isQueryStale = true));
  }

  get href() {
    return this.#current.href;
  }
  get origin() {
    return this.#parts.origin;
  }

  set href(value) {
    this.#parts = parseOrThrow(value);
    this.#attachParameters();
  }

  get searchParams() {
    if (!this.#parameters) {
      this.#parameters = new URLSearchParams();
      this.#attachParameters();
    }
    return this.#parameters;
  }

  toString() {
    return this.#current.href;
  }
  toJSON() {
    return this.#current.href;
  }
}

forbidCloning(URL);
defineInterface(URL, { shown: ['href', 'origin', ...SETTABLE.toSpliced(-1, 0, 'searchParams')] });

module.exports = { URL };
