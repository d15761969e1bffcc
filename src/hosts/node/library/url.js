// `node:url`: the web's URL classes, and their conversions to and from paths.
'use strict';

const path = require('path');
const { newError, invalidType, checkType } = require('internal/errors');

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
  const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return new URL(`file://${absolute.replace(/[\0- "#%?[\\\]^|~]/g, escape)}`);
}

/** @param {string | URL | object} source a URL, or the parts of one */
function format(source, options) {
  if (typeof source === 'string') return new URL(source).href;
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
  const hasSlashes = slashes || scheme === 'file:' || (host && /^(https?|ftp|gopher|wss?):$/.test(scheme));
  const route = (pathname || '').replace(/[#?]/g, encodeURIComponent);
  const parameters = (search || require('querystring').stringify(query)).replaceAll('#', '%23');
  const location = hasSlashes ? `//${user}${host}${prefixed('/', route)}` : user + host + route;
  return scheme + location + prefixed('?', parameters) + prefixed('#', hash);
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
