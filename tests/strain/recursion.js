// Endless recursion is a RangeError, whatever it passes through.
const { attempt, nest } = require('./attempt');

const DEEP = 500_000;
const deepObject = nest(DEEP, (inner) => ({ inner }), 1);
const deepArray = nest(DEEP, (inner) => [inner], 1);

attempt({
  getter: () => ({ get a() { return this.a; } }).a,
  toString: () => `${{ toString() { return `${this}`; } }}`,
  sort: function again() { return [1, 2].sort(again); },
  'proxy trap': () => new Proxy({}, { get: (target, key, proxy) => proxy[key] }).a,
  'proxy chain': () => nest(DEEP, (inner) => new Proxy(inner, {}), {}).a,
  'yield*': () => (function* again() { yield* again(); })().next(),
  'async yield*': () => (async function* again() { yield* again(); })().next(),
  bound: () => nest(DEEP, (inner) => inner.bind(), Object)(),
  'direct eval': () => { const text = 'eval(text)'; eval(text); },
  'eval that declares': () => { const text = 'let unused; eval(text)'; eval(text); },
  'indirect eval': () => (0, eval)((globalThis.text = '(0, eval)(text)')),
  'JSON.parse': () => JSON.parse('['.repeat(DEEP) + ']'.repeat(DEEP)).length,
  reviver: () => JSON.parse('['.repeat(DEEP) + ']'.repeat(DEEP), (key, value) => value),
  'JSON.stringify': () => JSON.stringify(deepObject),
  toJSON: () => JSON.stringify({ toJSON() { return [this]; } }),
  flat: () => deepArray.flat(Infinity),
  join: () => deepArray.join(),
  'console.log': () => console.log(deepObject),
  'custom inspect': () => console.log({ [Symbol.for('nodejs.util.inspect.custom')]() { console.log(this); } }),
  structuredClone: () => structuredClone(deepObject),
  'nested groups': () => RegExp('('.repeat(200_000) + ')'.repeat(200_000)),
  'long match': () => /(a|b)*c/.test(`${'ab'.repeat(DEEP)}c`),
});
