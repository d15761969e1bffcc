// Objects that turn whatever is assigned to them into a string, as `dataset` and `localStorage` do.
'use strict';

/**
 * An object whose properties are kept elsewhere, as strings.
 * @param {object} target has the methods
 * @param {{ keys(): string[], read(key: string): string | null, write(key: string, value: string | null): void }} store
 */
function stringMap(target, { keys, read, write }) {
  const lookUp = (key) => (typeof key === 'string' ? read(key) : null);
  const edit = (key, value) => (write(key, value), true);
  return new Proxy(target, {
    get: (_, key, receiver) => (key in target ? Reflect.get(target, key, receiver) : (lookUp(key) ?? undefined)),
    set: (_, key, value) => (typeof key === 'string' ? edit(key, `${value}`) : Reflect.set(target, key, value)),
    has: (_, key) => lookUp(key) !== null || key in target,
    deleteProperty: (_, key) => typeof key !== 'string' || edit(key, null),
    ownKeys: keys,
    getOwnPropertyDescriptor(_, key) {
      const value = lookUp(key);
      return value === null ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
  });
}

module.exports = { stringMap };
