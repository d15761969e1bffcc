// Requests over the simulated network, with their redirects. `fetch`, `XMLHttpRequest` and script tags stand on it.
'use strict';

const wire = require('internal/web/wire');
const { parseURL, percentDecode, fromBase64, decodeText } = require('internal/web/natives');

const MOST_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const BODILESS_STATUSES = [204, 205, 304];

const STATUS_TEXTS = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  203: 'Non-Authoritative Information',
  204: 'No Content',
  205: 'Reset Content',
  206: 'Partial Content',
  207: 'Multi-Status',
  300: 'Multiple Choices',
  301: 'Moved Permanently',
  302: 'Found',
  303: 'See Other',
  304: 'Not Modified',
  307: 'Temporary Redirect',
  308: 'Permanent Redirect',
  400: 'Bad Request',
  401: 'Unauthorized',
  402: 'Payment Required',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  406: 'Not Acceptable',
  407: 'Proxy Authentication Required',
  408: 'Request Timeout',
  409: 'Conflict',
  410: 'Gone',
  411: 'Length Required',
  412: 'Precondition Failed',
  413: 'Payload Too Large',
  414: 'URI Too Long',
  415: 'Unsupported Media Type',
  416: 'Range Not Satisfiable',
  417: 'Expectation Failed',
  418: "I'm a Teapot",
  422: 'Unprocessable Entity',
  423: 'Locked',
  424: 'Failed Dependency',
  425: 'Too Early',
  426: 'Upgrade Required',
  428: 'Precondition Required',
  429: 'Too Many Requests',
  431: 'Request Header Fields Too Large',
  451: 'Unavailable For Legal Reasons',
  500: 'Internal Server Error',
  501: 'Not Implemented',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
  504: 'Gateway Timeout',
  505: 'HTTP Version Not Supported',
  507: 'Insufficient Storage',
  511: 'Network Authentication Required',
};

/**
 * @typedef {object} Outgoing
 * @property {string} method
 * @property {string} url absolute
 * @property {'follow' | 'error' | 'manual'} [redirect]
 * @property {number} [redirects] how many have led here
 *
 * @typedef {object} Reply
 * @property {number} status
 * @property {string} statusText
 * @property {[string, string][]} headers with names in lower case
 * @property {Uint8Array | null} body
 * @property {string} url
 * @property {boolean} redirected
 *
 * @typedef {{ failure: string, code?: string }} Failure a network error
 */

/**
 * Sends a request. `receive` runs in a task of its own, once the route's latency has passed.
 * @param {Outgoing} request
 * @param {(outcome: Reply | Failure) => void} receive
 * @returns {() => void} cancels it
 */
function send(request, receive) {
  let inFlight;
  const hop = (request) => {
    inFlight = wire.start(request.method, request.url, function reply(answer) {
      const outcome = interpret(request, answer);
      if (outcome.next) hop(outcome.next);
      else receive(outcome);
    });
  };
  hop(request);
  return () => wire.cancel(inFlight);
}

/**
 * Sends a request, and holds up the whole loop until it is answered.
 * @param {Outgoing} request
 * @returns {Reply | Failure}
 */
function sendBlocking(request) {
  const outcome = interpret(request, wire.block(request.method, request.url));
  return outcome.next ? sendBlocking(outcome.next) : outcome;
}

/** @returns {Reply | Failure | { next: Outgoing }} */
function interpret({ method, url, redirect = 'follow', redirects = 0 }, answer) {
  if (answer === undefined) return { failure: `getaddrinfo ENOTFOUND ${parseURL(url).hostname}`, code: 'ENOTFOUND' };
  if (answer === null) return { failure: 'read ECONNRESET', code: 'ECONNRESET' };
  const { status, headers } = answer;
  const location = REDIRECT_STATUSES.includes(status) ? headers.find(([name]) => name === 'location')?.[1] : undefined;
  if (location === undefined || redirect === 'manual') {
    const body = method === 'HEAD' || BODILESS_STATUSES.includes(status) ? null : answer.body;
    const statusText = STATUS_TEXTS[status] ?? '';
    return { status, statusText, headers, body, url: url.split('#')[0], redirected: redirects > 0 };
  }
  if (redirect === 'error') return { failure: 'unexpected redirect' };
  if (redirects === MOST_REDIRECTS) return { failure: 'redirect count exceeded' };
  const target = parseURL(location, url);
  if (!target) return { failure: 'Invalid URL', code: 'ERR_INVALID_URL' };
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
  return { next: { method: becomesGet ? 'GET' : method, url: target.href, redirects: redirects + 1 } };
}

/**
 * What a `data:` URL holds.
 * @returns {Reply | Failure}
 */
function readDataURL(url) {
  const [whole, type, isBase64, content] = /^data:([^,]*?)(; *base64)?,([^#]*)/i.exec(url) ?? [];
  let body = whole && percentDecode(content);
  if (isBase64) body = fromBase64(decodeText(body));
  if (!body) return { failure: 'failed to fetch the data URL' };
  const headers = [['content-type', type || 'text/plain;charset=US-ASCII']];
  return { status: 200, statusText: 'OK', headers, body, url: whole, redirected: false };
}

module.exports = { send, sendBlocking, readDataURL, hasRoute: wire.hasRoute, REDIRECT_STATUSES, BODILESS_STATUSES };
