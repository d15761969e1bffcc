const assert = require('node:assert');
const show = (check) => {
  try {
    check();
    console.log('passed');
  } catch (error) {
    console.log(`${error.name} ${error.code} ${error.operator} ${error.generatedMessage}\n${error.message}`);
  }
  console.log('----');
};
const range = (length) => Array.from({ length }, (_, index) => index);

show(() => assert(1 > 2));
show(() => assert.ok([].includes(')'), undefined));
show(() => assert.ok(0, 'my words'));
show(() => assert.ok());
show(() => assert.equal(1, 2));
show(() => assert.equal(1, '1'));
show(() => assert.notEqual('a', 'a'));
show(() => assert.equal(1));
show(() => assert.strictEqual(1, 2));
show(() => assert.strictEqual(1, 2, 'my words'));
show(() => assert.strictEqual(1, 2, new RangeError('my error')));
show(() => assert.strictEqual(0, -0));
show(() => assert.strictEqual('hello world', 'hello there'));
show(() => assert.strictEqual('one\ntwo\nthree, and more', 'one\n2\nthree, and more'));
show(() => assert.strictEqual({ a: 1 }, { a: 1 }));
show(() => assert.strictEqual({ a: 1 }, { a: 2 }));
show(() => assert.strictEqual({}, {}));
show(() => assert.strictEqual([], null));
show(() => assert.strictEqual(() => 1, function named() {}));
show(() => assert.strictEqual(new Error('a'), new Error('b')));
show(() => assert.notStrictEqual(1, 1));
show(() => assert.notStrictEqual('a long string', 'a long string'));
show(() => assert.notStrictEqual(assert.AssertionError.name, 'AssertionError', 'my words'));
show(() => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { b: [1, 2, 3], a: 1, c: 0 }));
show(() => assert.deepStrictEqual([1, 2, 3], [3, 2, 1], 'my words'));
show(() => assert.deepStrictEqual(new Map([[1, { x: 1 }]]), new Map([[1, { x: 2 }]])));
show(() => assert.deepStrictEqual({ key: Symbol('a') }, { key: Symbol('a') }));
show(() => assert.deepStrictEqual(new (class Point {})(), {}));
for (const length of [4, 5, 6, 7, 20]) show(() => assert.deepStrictEqual([...range(length), 'a', ...range(9)], [...range(length), 'b', ...range(9)]));
show(() => assert.deepEqual({ a: 1 }, { a: 2 }));
show(() => assert.notDeepEqual({ a: 1 }, { a: '1' }));
show(() => assert.notDeepEqual([1], [1]));
show(() => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }));
show(() => assert.partialDeepStrictEqual({ a: 1, b: [1, 2, 3] }, { b: [1, 3] }));
show(() => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { b: 3 }));
show(() => assert.match('abc', /x/));
show(() => assert.match(5, /x/));
show(() => assert.doesNotMatch('abc', /b/));
show(() => assert.fail());
show(() => assert.fail('my words'));
show(() => assert.ifError(new Error('oops')));
show(() => assert.ifError(0));
show(() => assert.strict.equal(1, '1'));
show(() => require('node:assert/strict').deepEqual([1], ['1']));
