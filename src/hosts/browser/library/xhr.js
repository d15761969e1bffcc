// `XMLHttpRequest`, over the simulated network. Its synchronous form holds up the whole loop.
'use strict';

const host = require('internal/host');
const loop = require('internal/browser/loop');
const { EventTarget, defineHandlers, dispatch, fire } = require('internal/web/event_target');
const { decodeText } = require('internal/web/natives');
const { send, sendBlocking } = require('internal/web/network');
const { defineInterface, requireArguments } = require('internal/web/interfaces');
const { ProgressEvent } = require('internal/browser/events');
const { resolveURL } = require('internal/browser/location');
const { fail } = require('internal/browser/bindings');

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;
const PROGRESS_EVENTS = ['loadstart', 'progress', 'abort', 'error', 'load', 'timeout', 'loadend'];
const FROM_HOST = { isFromHost: true };

/** For each `responseType`: what `response` is, given the reply. */
const READERS = {
  __proto__: null,
  arraybuffer: ({ body }) => (body ?? new Uint8Array()).slice().buffer,
  blob: (reply) =>
    new (require('internal/web/blob').Blob)([reply.body ?? ''], { type: headerOf(reply, 'content-type') }),
  document: (reply) => new (require('internal/browser/dom').DOMParser)().parseFromString(textOf(reply), 'text/html'),
  json(reply) {
    try {
      return JSON.parse(textOf(reply));
    } catch {
      return null;
    }
  },
};

const textOf = (reply) => (reply?.body ? decodeText(reply.body) : '');

function headerOf(reply, name) {
  const values = reply?.headers.filter(([own]) => own === name && own !== 'set-cookie').map(([, value]) => value);
  return values?.length ? values.join(', ') : null;
}

function announce(target, type, length, options) {
  dispatch(target, new ProgressEvent(type, { loaded: length, total: length, lengthComputable: length > 0 }), options);
}

const refuseSetting = (name, complaint, kind) =>
  fail(`Failed to set the '${name}' property on 'XMLHttpRequest': `, complaint, kind);

class XMLHttpRequestUpload extends EventTarget {}

class XMLHttpRequest extends EventTarget {
  #state = UNSENT;
  /** What `open` was given. A listener that opens or aborts replaces it, which ends the run of events. */
  #request = null;
  #isSent = false;
  /** The size of the body that has yet to go, or `null` if there is none. */
  #uploadSize = null;
  #reply = null;
  #response;
  #responseType = '';
  #timeout = 0;
  #withCredentials = false;
  #cancelSending;
  #timer;
  #upload = new XMLHttpRequestUpload();

  get readyState() {
    return this.#state;
  }
  get upload() {
    return this.#upload;
  }
  get status() {
    return this.#reply?.status ?? 0;
  }
  get statusText() {
    return this.#reply?.statusText ?? '';
  }
  get responseURL() {
    return this.#reply?.url ?? '';
  }
  get responseXML() {
    return this.#responseType === 'document' ? this.response : null;
  }
  get responseType() {
    return this.#responseType;
  }
  get timeout() {
    return this.#timeout;
  }
  get withCredentials() {
    return this.#withCredentials;
  }
  set withCredentials(value) {
    this.#withCredentials = !!value;
  }

  get responseText() {
    if (!READERS[this.#responseType]) return this.#state < LOADING ? '' : (this.#response ??= textOf(this.#reply));
    const complaint = `The value is only accessible if the object's 'responseType' is '' or 'text' (was '${this.#responseType}').`;
    return fail("Failed to read the 'responseText' property from 'XMLHttpRequest': ", complaint, 'InvalidStateError');
  }

  get response() {
    const read = READERS[this.#responseType];
    if (!read) return this.responseText;
    return this.#state === DONE && this.#reply ? (this.#response ??= read(this.#reply)) : null;
  }

  set responseType(type) {
    if (this.#state >= LOADING) {
      refuseSetting(
        'responseType',
        "The response type cannot be set if the object's state is LOADING or DONE.",
        'InvalidStateError',
      );
    }
    if (this.#request?.isAsync === false) {
      refuseSetting(
        'responseType',
        'The response type cannot be changed for synchronous requests made from a document.',
        'InvalidAccessError',
      );
    }
    if (type === '' || type === 'text' || READERS[type]) this.#responseType = type;
  }

  set timeout(delay) {
    if (this.#request?.isAsync === false) {
      refuseSetting(
        'timeout',
        'Timeouts cannot be set for synchronous requests made from a document.',
        'InvalidAccessError',
      );
    }
    this.#timeout = delay >>> 0;
    if (this.#cancelSending) this.#startTimer();
  }

  open(method, url, isAsync = false) {
    const operation = 'XMLHttpRequest.open';
    requireArguments(arguments.length, operation, 'method', 'url');
    isAsync = arguments.length < 3 || !!isAsync;
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(method))
      fail(operation, `'${method}' is not a valid HTTP method.`, 'SyntaxError');
    const { href } = resolveURL(url) ?? fail(operation, 'Invalid URL', 'SyntaxError');
    if (!isAsync && this.#responseType)
      fail(operation, 'Synchronous requests from a document must not set a response type.', 'InvalidAccessError');
    if (!isAsync && this.#timeout)
      fail(operation, 'Synchronous requests must not set a timeout.', 'InvalidAccessError');
    this.#forget();
    this.#request = { method: `${method}`.toUpperCase(), url: href, isAsync };
    if (this.#state !== OPENED) this.#moveTo(OPENED);
  }

  /** No route looks at a request's headers. */
  setRequestHeader(_name, _value) {
    this.#requireOpened('setRequestHeader');
  }
  overrideMimeType(_type) {}
  getResponseHeader(name) {
    return headerOf(this.#reply, `${name}`.toLowerCase());
  }

  getAllResponseHeaders() {
    const names = [...new Set(this.#reply?.headers.map(([name]) => name))].filter((name) => name !== 'set-cookie');
    return names
      .sort()
      .map((name) => `${name}: ${headerOf(this.#reply, name)}\r\n`)
      .join('');
  }

  send(body = null) {
    this.#requireOpened('send');
    const request = this.#request;
    this.#isSent = true;
    if (!request.isAsync) return this.#sendBlocking(request);
    const hasBody = body !== null && request.method !== 'GET' && request.method !== 'HEAD';
    this.#uploadSize = hasBody ? (body.byteLength ?? body.size ?? `${body}`.length) : null;
    announce(this, 'loadstart', 0);
    if (hasBody && request === this.#request) announce(this.#upload, 'loadstart', 0);
    if (request !== this.#request) return;
    this.#cancelSending = send(request, (reply) =>
      reply.failure ? this.#giveUp('error', FROM_HOST) : this.#receive(reply),
    );
    this.#startTimer();
  }

  abort() {
    if (this.#isSent && this.#state !== DONE) this.#giveUp('abort');
    if (this.#state !== DONE) return;
    this.#forget();
    this.#state = UNSENT;
  }

  #requireOpened(method) {
    if (this.#state === OPENED && !this.#isSent) return;
    fail(`XMLHttpRequest.${method}`, "The object's state must be OPENED.", 'InvalidStateError');
  }

  #startTimer() {
    this.#stopTimer();
    if (this.#timeout > 0) this.#timer = host.setTimer(() => this.#giveUp('timeout', FROM_HOST), this.#timeout);
  }

  #stopTimer() {
    if (this.#timer !== undefined) loop.cancel(this.#timer);
    this.#timer = undefined;
  }

  #stopWaiting() {
    this.#stopTimer();
    this.#cancelSending?.();
    this.#cancelSending = undefined;
  }

  #forget() {
    this.#stopWaiting();
    this.#request = this.#reply = this.#response = null;
    this.#isSent = false;
  }

  #moveTo(state, options) {
    this.#state = state;
    fire(this, 'readystatechange', options);
  }

  #sendBlocking(request) {
    const reply = sendBlocking(request);
    if (!reply.failure) return this.#finish((this.#reply = reply));
    this.#state = DONE;
    fail('XMLHttpRequest.send', `Failed to load '${request.url}'.`, 'NetworkError');
  }

  #receive(reply) {
    const [request, length] = [this.#request, reply.body?.length ?? 0];
    this.#stopWaiting();
    const steps = [
      () => this.#endUpload(['progress', 'load'], FROM_HOST),
      () => ((this.#reply = reply), this.#moveTo(HEADERS_RECEIVED, FROM_HOST)),
      () => length > 0 && this.#moveTo(LOADING, FROM_HOST),
      () => length > 0 && announce(this, 'progress', length, FROM_HOST),
      () => this.#finish(reply, FROM_HOST),
    ];
    for (const step of steps) if (request === this.#request) step();
  }

  #finish(reply, options) {
    this.#moveTo(DONE, options);
    if (this.#state !== DONE) return;
    for (const type of ['load', 'loadend']) announce(this, type, reply.body?.length ?? 0, options);
  }

  #endUpload(types, options) {
    const size = this.#uploadSize;
    this.#uploadSize = null;
    if (size !== null) for (const type of [...types, 'loadend']) announce(this.#upload, type, size, options);
  }

  /** @param {'error' | 'timeout' | 'abort'} reason */
  #giveUp(reason, options) {
    this.#forget();
    this.#moveTo(DONE, options);
    this.#endUpload([reason], options);
    for (const type of [reason, 'loadend']) announce(this, type, 0, options);
  }
}

defineHandlers(XMLHttpRequest.prototype, ['readystatechange', ...PROGRESS_EVENTS]);
defineHandlers(XMLHttpRequestUpload.prototype, PROGRESS_EVENTS);
defineInterface(XMLHttpRequest, { constants: STATES, shown: ['readyState', 'status', 'responseURL'] });
defineInterface(XMLHttpRequestUpload);

module.exports = { XMLHttpRequest, XMLHttpRequestUpload };
