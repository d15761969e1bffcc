// `node:path`, for POSIX paths, which programs see on every system. Windows' `C:\app` is `/C:/app` to them.
'use strict';

const { defineLacking } = require('internal/classes');
const { checkObject, checkType } = require('internal/errors');

function checked(path, name = 'path') {
  checkType(path, name, 'string');
  return path;
}

const isAbsolute = (path) => checked(path).startsWith('/');

/** The names in a path, with `.` and `..` worked out. A relative path keeps the `..` that lead out of it. */
function segments(path) {
  const names = [];
  for (const name of path.split('/')) {
    if (name === '' || name === '.') continue;
    if (name !== '..') names.push(name);
    else if (names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (!isAbsolute(path)) names.push(name);
  }
  return names;
}

function normalize(path) {
  const root = isAbsolute(path) ? '/' : '';
  const normal = root + segments(path).join('/') || '.';
  return path.endsWith('/') && normal !== '/' ? `${normal}/` : normal;
}

function join(...paths) {
  return normalize(paths.filter((path) => checked(path) !== '').join('/'));
}

function resolve(...paths) {
  const start = paths.findLastIndex((path, index) => isAbsolute(checked(path, `paths[${index}]`)));
  return `/${segments((start < 0 ? [process.cwd(), ...paths] : paths.slice(start)).join('/')).join('/')}`;
}

function relative(from, to) {
  const [source, target] = [checked(from, 'from'), checked(to, 'to')].map((path) => segments(resolve(path)));
  let shared = 0;
  while (shared < source.length && source[shared] === target[shared]) shared++;
  return [...source.slice(shared).fill('..'), ...target.slice(shared)].join('/');
}

/** Where the last name starts and ends, whatever slashes follow it. */
function lastName(path) {
  let end = checked(path).length;
  while (path[end - 1] === '/') end--;
  return { start: end === 0 ? 0 : path.lastIndexOf('/', end - 1) + 1, end };
}

function dirname(path) {
  const { start } = lastName(path);
  if (start <= 1) return isAbsolute(path) ? '/' : '.';
  return start === 2 && isAbsolute(path) ? '//' : path.slice(0, start - 1);
}

function basename(path, suffix = '') {
  checked(suffix, 'suffix');
  const { start, end } = lastName(path);
  const name = path.slice(start, end);
  if (suffix === path) return '';
  return name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name;
}

function extname(path) {
  const name = basename(path);
  const dot = name.lastIndexOf('.');
  return dot <= 0 || name === '..' ? '' : name.slice(dot);
}

function parse(path) {
  const [root, base, ext] = [isAbsolute(path) ? '/' : '', basename(path), extname(path)];
  const { start } = lastName(path);
  const dir = start > 1 ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

function format(parts) {
  checkObject(parts, 'pathObject');
  const { root, name, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
  return !dir ? base : dir === root ? dir + base : `${dir}/${base}`;
}

const toNamespacedPath = (path) => path;

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
  sep: '/',
  delimiter: ':',
};
module.exports.posix = module.exports;

// Portable packages import it, and use it only on Windows.
const methods = Object.keys(module.exports).filter((name) => typeof module.exports[name] === 'function');
module.exports.win32 = { sep: '\\', delimiter: ';', posix: module.exports };
defineLacking(module.exports.win32, 'path.win32', { methods });
