// Long chains are built, used and collected without recursion.
const { attempt, nest } = require('./attempt');

const LONG = 1_000_000;

attempt({
  list() {
    let length = 0;
    for (let node = nest(2 * LONG, (next) => ({ next }), null); node; node = node.next) length++;
    return length;
  },
  closures: () => typeof nest(LONG, (inner) => () => inner, 1),
  ropes: () => nest(2 * LONG, (text) => `${text}ab`, '') === nest(2 * LONG, (text) => 'ab' + text, ''),
  prototypes() {
    const last = nest(LONG, Object.create, { first: 1 });
    return [last.first, 'other' in last, last instanceof Object];
  },
  promises: () => nest(LONG, (promise) => promise.then((count) => count + 1), Promise.resolve(0)),
  adoptions: () => (function next(count) { return count ? Promise.resolve(count - 1).then(next) : 'done'; })(LONG),
  'weak entries'() {
    const map = new WeakMap(), first = {};
    nest(LONG / 4, (key) => map.set(key, {}).get(key), first);
    let length = 0;
    for (let key = first; map.has(key); key = map.get(key)) length++;
    return length;
  },
  'weak entries that lead back, through symbols'() {
    const map = new WeakMap();
    const last = nest(LONG / 4, (previous) => { const key = Symbol(); map.set(key, previous); return key; }, null);
    let length = 0;
    for (let key = last; key; key = map.get(key)) length++;
    return length;
  },
  'weak maps in weak maps'() {
    const key = {};
    let length = 0;
    for (let map = nest(LONG / 4, (inner) => new WeakMap([[key, inner]]), null); map; map = map.get(key)) length++;
    return length;
  },
});
