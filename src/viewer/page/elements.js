// Makes the page's elements. Strings only ever become text nodes, so nothing from a program is parsed as HTML.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @param {string} name A tag and its classes, as in `div.card.task`.
 * @param {...Child} children
 */
export function element(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const made = document.createElement(tag);
  made.className = classes.join(' ');
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * Adds `data-` attributes. `key` says that two elements of different steps are one thing, which has moved.
 * @param {HTMLElement} target
 * @param {Record<string, string | number | undefined>} data
 */
export function withData(target, data) {
  for (const [name, value] of Object.entries(data)) {
    if (value !== undefined) target.dataset[name] = String(value);
  }
  return target;
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind] Tells the type checker what it is.
 */
export function byId(id, _kind) {
  return /** @type {T} */ (/** @type {Element} */ (document.getElementById(id)));
}

/**
 * Draws the first few, and counts the rest.
 * @template T
 * @param {T[]} all
 * @param {number} limit
 * @param {(one: T) => Node} draw
 */
export function firstFew(all, limit, draw) {
  const rest = all.length - limit;
  return [...all.slice(0, limit).map(draw), rest > 0 && element('p.more', `and ${rest.toLocaleString('en')} more`)];
}
