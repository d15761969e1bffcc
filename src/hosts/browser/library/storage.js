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

/** @type {Map<Storage, { items: Map<string, string>, size: number }>} */
const areas = new Map();

function write(area, key, value) {
  const sizeOf = (text) => (text == null ? 0 : key.length + text.length);
  const size = area.size - sizeOf(area.items.get(key)) + sizeOf(value);
  if (size > QUOTA) {
    const complaint = `Setting the value of '${key}' exceeded the quota.`;
    require('internal/browser/bindings').fail('Storage.setItem', complaint, 'QuotaExceededError');
  }
  area.size = size;
  if (value === null) area.items.delete(key);
  else area.items.set(key, value);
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
    return (
      areas
        .get(this)
        .items.keys()
        .drop(index >>> 0)
        .next().value ?? null
    );
  }
  getItem(key) {
    return areas.get(this).items.get(`${key}`) ?? null;
  }
  removeItem(key) {
    write(areas.get(this), `${key}`, null);
  }
  clear() {
    Object.assign(areas.get(this), { items: new Map(), size: 0 });
  }

  setItem(key, value) {
    requireArguments(arguments.length, 'Storage.setItem', 'key', 'value');
    write(areas.get(this), `${key}`, `${value}`);
  }
}

defineInterface(Storage);
defineInspection(Storage, (storage) => ({ ...storage }));

module.exports = { Storage, localStorage: new Storage(INTERNAL), sessionStorage: new Storage(INTERNAL) };
