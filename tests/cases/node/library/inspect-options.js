const { inspect, format } = require('node:util');
const sample = { z: [1, 2, [3, [4, [5]]]], a: 'some text that is long enough\nto be split over lines, when it must be', m: new Map([[{ k: 1 }, new Set([2n])]]), f() {} };
sample.self = sample;
for (const options of [{ compact: true }, { compact: true, breakLength: 30 }, { compact: false }, { compact: 1 }, { breakLength: 30, depth: null },
  { breakLength: Infinity, sorted: true }, { sorted: (a, b) => b.length - a.length, depth: 0 }, { maxArrayLength: 1, maxStringLength: 4 }, { depth: -1 }]) {
  console.log(inspect(sample, options));
}
console.log(JSON.stringify(inspect([1, 2n, 'a', null, undefined, true, Symbol('s'), new Date(0), /a/, () => {}, Object(1), { a: 1, 'b-c': [, 1] }, Promise.resolve(1)], { colors: true })));
console.log(inspect([1234567.891234, -1234, 123456789012n], { numericSeparator: true }), inspect({ a: { b: 1 } }, false, 0));
console.log(['a\x7f\x9f\ud800\v\0\\', `'`, `'"`, '\'"`', '\'"${', '日本語', '😀', 'é'], Array(8).fill('日本'), Array.from({ length: 26 }, (_, i) => '😀'.repeat(i % 3)));

class Account {
  own = 1;
  get doubled() { return this.own * 2; }
  method() {}
}
console.log(inspect(new Account(), { showHidden: true, getters: true }), inspect(Account, true), inspect([1], true));
console.log(inspect({ get a() { return { b: 1 }; }, get c() { return null; }, set c(value) {} }, { getters: 'get' }));

const custom = { [inspect.custom]: (depth, options) => `${depth} ${options.extra} ${JSON.stringify(options.stylize('x', 'number'))}` };
console.log(inspect([custom], { extra: 'passed on', colors: true }), inspect(custom, { depth: null }));
inspect.styles.number = 'red';
inspect.defaultOptions.depth = 0;
console.log(JSON.stringify(inspect(1, { colors: true })), { a: { b: 1 } });
inspect.defaultOptions = { depth: 2 };

console.log(format('%s|%s|%s|%s|%s', { a: { b: 1 } }, { toString: () => 'own' }, new Date(0), Symbol('s'), -0));
console.log(format('%d|%d|%i|%f|%i|%j|%j|%c|%%|%x|%s', '0x10', {}, '1.9x', '1.5x', 5n, undefined, sample.z, 'color: red'), format('%%', 1), format('%%'), format(1, '%s', 2));
