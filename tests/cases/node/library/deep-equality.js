const assert = require('node:assert');
const { isDeepStrictEqual } = require('node:util');
const holds = (check) => {
  try {
    return check(), true;
  } catch {
    return false;
  }
};
const ring = (length) => {
  const nodes = Array.from({ length }, () => ({}));
  nodes.forEach((node, index) => (node.next = nodes[(index + 1) % length]));
  return nodes[0];
};
const key = Symbol('key');
const pairs = {
  nan: [NaN, NaN],
  zeros: [[0], [-0]],
  coerced: [{ a: 1 }, { a: '1' }],
  nullish: [[null], [undefined]],
  hole: [[, 1], [undefined, 1]],
  extraKey: [{ a: 1, b: undefined }, { a: 1 }],
  arrayKey: [Object.assign([1], { x: 1 }), [1]],
  arrayLike: [[1], { 0: 1, length: 1 }],
  symbols: [{ [key]: 1 }, { [key]: 2 }],
  prototypes: [Object.create(null), {}],
  classes: [new (class A {})(), new (class A {})()],
  dates: [new Date(1), new Date(2)],
  invalidDates: [new Date(NaN), new Date(NaN)],
  flags: [/a/g, /a/],
  boxes: [new Number(1), new Number(2)],
  boxAndPrimitive: [new String('a'), 'a'],
  errors: [new Error('a'), new Error('a')],
  causes: [new Error('a', { cause: 1 }), new Error('a', { cause: 2 })],
  sets: [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])],
  twins: [new Set([{}, {}]), new Set([{}, { a: 1 }])],
  looseSets: [new Set([1]), new Set(['1'])],
  maps: [new Map([[{}, 1], [{}, 2]]), new Map([[{}, 2], [{}, 1]])],
  biggerMap: [new Map([[1, 1], [2, 2]]), new Map([[1, 1]])],
  bytes: [Uint8Array.of(1, 2), Uint8Array.of(1, 2)],
  bufferAndBytes: [Buffer.from([1]), Uint8Array.of(1)],
  floats: [Float64Array.of(0), Float64Array.of(-0)],
  weak: [new WeakMap(), new WeakMap()],
  functions: [() => {}, () => {}],
  rings: [ring(3), ring(3)],
  proxy: [new Proxy([1], {}), [1]],
};
for (const [name, [a, b]] of Object.entries(pairs)) {
  console.log(name, holds(() => assert.deepEqual(a, b)), isDeepStrictEqual(a, b), holds(() => assert.partialDeepStrictEqual(a, b)));
}
