// `node:url`: the web's URL classes, and their conversions to and from paths.
'use strict';

const path = require('path');
const { urlFromPath } = require('internal/natives');
const { newError, invalidType, checkType } = require('internal/errors');

const SLASHED_SCHEME = /^(?:https?|ftp|gopher|file|wss?):$/;

const percentEncode = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** @param {string | URL} location */
function fileURLToPath(location) {
  const url = typeof location === 'string' ? new URL(location) : location;
  if (!(url instanceof URL)) throw invalidType('path', 'of type string or an instance of URL', location);
  if (url.protocol !== 'file:') throw newError('ERR_INVALID_URL_SCHEME', 'file');
  if (url.hostname !== '') throw newError('ERR_INVALID_FILE_URL_HOST');
  if (/%2f/i.test(url.pathname)) throw newError('ERR_INVALID_FILE_URL_PATH');
  return decodeURIComponent(url.pathname);
}

function pathToFileURL(file) {
  checkType(file, 'path', 'string');
  const absolute = path.join(path.resolve(file), file.endsWith('/') ? '/' : '');
  return new URL(urlFromPath(absolute));
}

/** @param {string | URL | object} source a URL, or the parts of one */
function format(source, options) {
  if (typeof source === 'string') return parse(source).href;
  if (typeof source !== 'object' || source === null) {
    throw invalidType('urlObject', 'one of type object or string', source);
  }
  if (!(source instanceof URL)) return formatParts(source);
  const { auth = true, search = true, fragment = true } = options ?? {};
  const url = new URL(source);
  if (!auth) url.username = url.password = '';
  if (!search) url.search = '';
  if (!fragment) url.hash = '';
  return url.href;
}

function formatParts({ protocol, slashes, auth, host, hostname, port, pathname, search, query, hash }) {
  const prefixed = (mark, text) => (!text ? '' : text.startsWith(mark) ? text : mark + text);
  const scheme = !protocol || protocol.endsWith(':') ? protocol || '' : `${protocol}:`;
  host ||= hostname ? (/^[^[].*:/.test(hostname) ? `[${hostname}]` : hostname) + (port ? `:${port}` : '') : '';
  const user = auth && host ? `${encodeURIComponent(auth).replaceAll('%3A', ':')}@` : '';
  const hasSlashes = slashes || scheme === 'file:' || (host && SLASHED_SCHEME.test(scheme));
  const route = (pathname || '').replace(/[#?]/g, encodeURIComponent);
  const parameters = (search || require('querystring').stringify(query)).replaceAll('#', '%23');
  const location = hasSlashes ? `//${user}${host}${prefixed('/', route)}` : user + host + route;
  return scheme + location + prefixed('?', parameters) + prefixed('#', hash);
}

/** What the older `parse` gives. A part that is missing is null. */
class Url {
  constructor() {
    const parts = 'protocol slashes auth host port hostname hash search query pathname path href';
    for (const part of parts.split(' ')) this[part] = null;
  }
}

/** The older parser, which takes a bare path too, and neither validates nor resolves. */
function parse(text, parsesQuery, slashesDenoteHost) {
  checkType(text, 'url', 'string');
  const url = new Url();
  const escaped = text.trim().replace(/[\t\n\r "'<>^`{|}]/g, percentEncode);
  let [, scheme, rest, search, hash] = /^([a-z\d.+-]+:)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(escaped);
  const protocol = scheme?.toLowerCase() ?? null;
  rest = rest.replaceAll('\\', '/');
  if (rest.startsWith('//') && (protocol || slashesDenoteHost)) [url.slashes, rest] = [true, rest.slice(2)];
  if (url.slashes || (protocol && protocol !== 'javascript:' && !SLASHED_SCHEME.test(protocol))) {
    const [, auth, name, port, route] = /^(?:([^/]*)@)?([^/]*?)(?::(\d*))?(\/.*)?$/s.exec(rest);
    url.auth = auth === undefined ? null : decodeURIComponent(auth);
    url.host = name.toLowerCase() + (port ? `:${port}` : '');
    url.port = port || null;
    url.hostname = name.toLowerCase().replace(/^\[(.*)]$/, '$1');
    rest = route ?? (name && SLASHED_SCHEME.test(protocol) ? '/' : '');
  }
  const query = search?.slice(1) ?? null;
  Object.assign(url, { protocol, hash: hash ?? null, search: search ?? null, pathname: rest || null });
  url.query = parsesQuery ? require('querystring').parse(query) : query;
  url.path = rest + (search ?? '') || null;
  url.href = formatParts(url);
  return url;
}

/** Unlike `new URL`, it takes a base that is only a path. */
function resolve(from, to) {
  const url = new URL(to, new URL(from, 'relative://'));
  if (url.protocol !== 'relative:') return url.href;
  const route = url.pathname + url.search + url.hash;
  return from.startsWith('/') || to.startsWith('/') ? route : route.replace(/^\//, '');
}

function domainToASCII(domain) {
  return URL.canParse(`ws://${domain}`) ? new URL(`ws://${domain}`).hostname : '';
}

module.exports = {
  Url,
  parse,
  resolve,
  format,
  domainToASCII,
  pathToFileURL,
  fileURLToPath,
  get URL() {
    return URL;
  },
  get URLSearchParams() {
    return URLSearchParams;
  },
};
