// `Request`
'use strict';

const host = require('internal/host');
const { parseURL } = require('internal/web/natives');
const { Body, defineBodyMembers } = require('internal/web/body');
const { Headers, isToken } = require('internal/web/headers');
const {
  defineInterface,
  forbidCloning,
  requireArguments,
  hostError,
  failedTo,
  isObject,
} = require('internal/web/interfaces');

/** The options that a request carries. Of these, only `redirect` matters to the simulated network. */
const DEFAULTS = {
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
};

/** The options that take one of a few words: Chromium's name for the type, and the words. */
const CHOICES = {
  mode: ['RequestMode', 'navigate, same-origin, no-cors, cors'],
  credentials: ['RequestCredentials', 'omit, same-origin, include'],
  cache: ['RequestCache', 'default, no-store, reload, no-cache, force-cache, only-if-cached'],
  redirect: ['RequestRedirect', 'follow, manual, error'],
  referrerPolicy: [
    'ReferrerPolicy',
    ', no-referrer, no-referrer-when-downgrade, same-origin, origin, strict-origin, origin-when-cross-origin, ' +
      'strict-origin-when-cross-origin, unsafe-url',
  ],
};

function refuse(operation, message, cause) {
  throw host.isBrowser ? new TypeError(failedTo(operation) + message) : new TypeError(message, cause && { cause });
}

/** Resolves an address as the host does: a page has a base for relative ones, and Node has none. */
function resolveAddress(operation, address) {
  const url = parseURL(address, host.baseURL());
  if (url) return url;
  const cause = Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input: address });
  refuse(operation, `Failed to parse URL from ${address}`, cause);
}

function checkAddress(operation, address) {
  const url = resolveAddress(operation, address);
  if (url.username || url.password) {
    refuse(operation, `Request cannot be constructed from a URL that includes credentials: ${address}`);
  }
  return url.href;
}

function checkMethod(operation, method) {
  if (!isToken(method)) refuse(operation, `'${method}' is not a valid HTTP method.`);
  if (/^(connect|trace|track)$/i.test(method)) refuse(operation, `'${method}' HTTP method is unsupported.`);
  return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}

function checkSignal(operation, signal) {
  if (signal === null || (isObject(signal) && 'aborted' in signal)) return signal;
  const inNode = `RequestInit: Expected signal ("${signal}") to be an instance of AbortSignal.`;
  const reason = "Failed to read the 'signal' property from 'RequestInit': Failed to convert value to 'AbortSignal'.";
  throw hostError(TypeError, undefined, inNode, failedTo(operation) + reason);
}

function checkChoice(operation, key, word) {
  const [type, words] = CHOICES[key];
  if (words.split(', ').includes(word)) return word;
  const inNode = `undefined: ${word} is not an accepted type. Expected one of ${words}.`;
  const reason = `The provided value '${word}' is not a valid enum value of type ${type}.`;
  const inBrowser = `${failedTo(operation)}Failed to read the '${key}' property from 'RequestInit': ${reason}`;
  throw hostError(TypeError, undefined, inNode, inBrowser);
}

function readOptions(operation, init, inherited) {
  const options = { ...inherited };
  for (const key in CHOICES) if (init[key] !== undefined) options[key] = checkChoice(operation, key, `${init[key]}`);
  for (const key of ['referrer', 'integrity']) if (init[key] !== undefined) options[key] = `${init[key]}`;
  if (init.keepalive !== undefined) options.keepalive = !!init.keepalive;
  return options;
}

/** @type {(value: unknown) => ReturnType<typeof describeRequest> | undefined} */
let stateOf;

/** Checks the arguments of `fetch` or of the constructor, and gives all that they say. */
function describeRequest(operation, input, init) {
  const original = stateOf(input);
  const url = original?.url ?? checkAddress(operation, `${input}`);
  init ??= {};
  const method = init.method === undefined ? (original?.method ?? 'GET') : checkMethod(operation, `${init.method}`);
  const signal = init.signal === undefined ? original?.signal : checkSignal(operation, init.signal);
  const headers = new Headers(init.headers ?? original?.headers);
  const options = readOptions(operation, init, original?.options ?? DEFAULTS);

  const inherited = init.body == null && original?.body.bytes ? original.body : undefined;
  if ((init.body != null || inherited) && (method === 'GET' || method === 'HEAD')) {
    refuse(operation, 'Request with GET/HEAD method cannot have body.');
  }
  if (inherited?.isUsed)
    refuse(operation, 'Cannot construct a Request with a Request object that has already been used.');
  const body = inherited?.clone() ?? Body.from(init.body, headers);
  if (inherited) inherited.isUsed = true;
  return { url, method, headers, body, signal, options };
}

class Request {
  #state;
  /** It follows the one that was passed in. */
  #signal;

  static {
    stateOf = (value) => (isObject(value) && #state in value ? value.#state : undefined);
    defineBodyMembers(this, (request) => request.#state.body);
    for (const key in DEFAULTS) {
      Object.defineProperty(this.prototype, key, {
        get() {
          return this.#state.options[key];
        },
        configurable: true,
      });
    }
  }

  constructor(input, init = undefined) {
    requireArguments(arguments.length, 'Request', 'input');
    this.#state = describeRequest('Request', input, init);
  }

  get method() {
    return this.#state.method;
  }
  get url() {
    return this.#state.url;
  }
  get headers() {
    return this.#state.headers;
  }

  get signal() {
    const { signal } = this.#state;
    return (this.#signal ??= require('internal/web/abort').AbortSignal.any(signal ? [signal] : []));
  }

  clone() {
    const copy = new Request(this.url);
    copy.#state = { ...this.#state, headers: new Headers(this.headers), body: this.#state.body.clone('Request') };
    return copy;
  }
}

forbidCloning(Request);
defineInterface(Request, { shown: ['method', 'url', 'headers', ...Object.keys(DEFAULTS), 'signal'], tooDeep: null });

module.exports = { Request, describeRequest, resolveAddress };
