// Node's older classes are plain functions, since programs extend them with `Parent.call(this)`.
'use strict';

/**
 * Does for a plain function what `class` does, except that methods are enumerable, as programs that copy them expect.
 * @param {Function} constructor
 * @param {Function | null} parent
 * @param {object} members
 */
function defineClass(constructor, parent, members) {
  if (parent) {
    Object.setPrototypeOf(constructor, parent);
    Object.setPrototypeOf(constructor.prototype, parent.prototype);
  }
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(constructor.prototype, key, { ...descriptor, enumerable: 'value' in descriptor });
  }
}

/** Adds a property that `console.log` and `Object.keys` do not show. */
function defineHidden(object, key, value) {
  return Object.defineProperty(object, key, { value, writable: true, configurable: true, enumerable: false });
}

/**
 * Makes each of Node's members that we lack say so when it is used. A module's own functions are listed in Rust.
 * @param {{ methods?: string[], values?: string[] }} members
 */
function defineLacking(object, owner, { methods = [], values = [] }) {
  const refusal = (name) => () => {
    throw require('internal/natives').unsupported(`${owner}.${name}`);
  };
  for (const name of methods) defineHidden(object, name, refusal(name));
  for (const name of values) Object.defineProperty(object, name, { get: refusal(name) });
}

module.exports = { defineClass, defineHidden, defineLacking };
