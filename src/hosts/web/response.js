// `Response`
'use strict';

const { Body, defineBodyMembers } = require('internal/web/body');
const { Headers, seal, copyHeaders } = require('internal/web/headers');
const { REDIRECT_STATUSES, BODILESS_STATUSES } = require('internal/web/network');
const { defineInterface, forbidCloning, hostError, failedTo } = require('internal/web/interfaces');

/** @type {(state: object) => Response} Makes one that the constructor would refuse. */
let responseWith;

class Response {
  #state;

  static {
    responseWith = (state) => {
      const response = new Response();
      Object.assign(response.#state, state);
      return response;
    };
    defineBodyMembers(this, (response) => response.#state.body);
  }

  constructor(source = null, init = undefined) {
    const { status: givenStatus = 200, statusText = '', headers: givenHeaders } = init ?? {};
    const status = givenStatus & 0xffff;
    const prefix = failedTo('Response');
    if (status < 200 || status > 599) {
      const inBrowser = `${prefix}The status provided (${status}) is outside the range [200, 599].`;
      throw hostError(
        RangeError,
        undefined,
        'init["status"] must be in the range of 200 to 599, inclusive.',
        inBrowser,
      );
    }
    if (/[^\t -~\x80-\xff]/.test(statusText)) {
      throw hostError(TypeError, undefined, 'Invalid statusText', `${prefix}Invalid statusText`);
    }
    if (source !== null && BODILESS_STATUSES.includes(status)) {
      const inBrowser = `${prefix}Response with null body status cannot have body`;
      throw hostError(TypeError, undefined, `Response constructor: Invalid response status code ${status}`, inBrowser);
    }
    const headers = new Headers(givenHeaders);
    const body = Body.from(source, headers);
    this.#state = { type: 'default', url: '', redirected: false, status, statusText: `${statusText}`, headers, body };
  }

  static error() {
    return responseWith({ type: 'error', status: 0, headers: seal(new Headers()) });
  }

  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined) {
      const inBrowser = `${failedTo('Response.json')}The data is not JSON serializable`;
      throw hostError(TypeError, undefined, 'Value is not JSON serializable', inBrowser);
    }
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  static redirect(url, status = 302) {
    const { href } = require('internal/web/request').resolveAddress('Response.redirect', `${url}`);
    if (!REDIRECT_STATUSES.includes(status)) {
      const inBrowser = `${failedTo('Response.redirect')}Invalid status code`;
      throw hostError(RangeError, undefined, `Invalid status code ${status}`, inBrowser);
    }
    return responseWith({ status, headers: seal(new Headers(), [['location', href]]) });
  }

  get type() {
    return this.#state.type;
  }
  get url() {
    return this.#state.url;
  }
  get redirected() {
    return this.#state.redirected;
  }
  get status() {
    return this.#state.status;
  }
  get ok() {
    return this.#state.status >= 200 && this.#state.status < 300;
  }
  get statusText() {
    return this.#state.statusText;
  }
  get headers() {
    return this.#state.headers;
  }

  clone() {
    const { headers, body } = this.#state;
    return responseWith({ ...this.#state, headers: copyHeaders(headers), body: body.clone('Response') });
  }
}

forbidCloning(Response);
defineInterface(Response, {
  shown: ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url'],
  tooDeep: null,
});

module.exports = { Response, responseWith };
