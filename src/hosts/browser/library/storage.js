// `localStorage` and `sessionStorage`. Both start empty, and last for one run.
'use strict';

const { stringMap } = require('internal/browser/string_map');
const {
  INTERNAL,
  defineInterface,
  defineInspection,
  requireArguments,
  requireInternal,
} = require('internal/web/interfaces');

/** In characters, of keys and values together. */
const QUOTA = 5 * 1024 * 1024;

/**
 * @typedef {object} Area
 * @property {Map<string, string>} items
 * @property {number} size
 * @property {{ seen: string[], rest: Iterator<string> }} [cursor] how far `key` has read, since a key last came or went
 */

/** @type {Map<Storage, Area>} */
const areas = new Map();

function write(area, key, value) {
  const sizeOf = (text) => (text == null ? 0 : key.length + text.length);
  const size = area.size - sizeOf(area.items.get(key)) + sizeOf(value);
  if (size > QUOTA) {
    const complaint = `Setting the value of '${key}' exceeded the quota.`;
    require('internal/browser/bindings').fail('Storage.setItem', complaint, 'QuotaExceededError');
  }
  area.size = size;
  const count = area.items.size;
  if (value === null) area.items.delete(key);
  else area.items.set(key, value);
  if (area.items.size !== count) area.cursor = undefined;
}

class Storage {
  constructor(token = undefined) {
    requireInternal(token);
    const area = { items: new Map(), size: 0 };
    const storage = stringMap(this, {
      keys: () => [...area.items.keys()],
      read: (key) => area.items.get(key) ?? null,
      write: (key, value) => write(area, key, value),
    });
    areas.set(storage, area);
    return storage;
  }

  get length() {
    return areas.get(this).items.size;
  }

  key(index) {
    const area = areas.get(this);
    if ((index >>>= 0) >= area.items.size) return null;
    const { seen, rest } = (area.cursor ??= { seen: [], rest: area.items.keys() });
    while (seen.length <= index) seen.push(rest.next().value);
    return seen[index];
  }
  getItem(key) {
    return areas.get(this).items.get(`${key}`) ?? null;
  }
  removeItem(key) {
    write(areas.get(this), `${key}`, null);
  }
  clear() {
    Object.assign(areas.get(this), { items: new Map(), size: 0, cursor: undefined });
  }

  setItem(key, value) {
    requireArguments(arguments.length, 'Storage.setItem', 'key', 'value');
    write(areas.get(this), `${key}`, `${value}`);
  }
}

defineInterface(Storage);
defineInspection(Storage, (storage) => ({ ...storage }));

module.exports = { Storage, localStorage: new Storage(INTERNAL), sessionStorage: new Storage(INTERNAL) };
