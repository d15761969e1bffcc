const { inspect } = require('node:util');
const withStack = (error, ...frames) => Object.assign(error, { stack: [String(error), ...frames.map((frame) => `    at ${frame}`)].join('\n') });
Error.stackTraceLimit = 0;

console.log(new Error('plain'), new Error(), Object.create(TypeError.prototype), Object.assign(new Error('coded'), { code: 'E' }));
console.log(new (class ParseError extends Error {})('a'), new (class Failure extends TypeError {})('b'));
class Named extends Error {
  name = 'Named';
}
console.log(new Named('c'), new Error('outer', { cause: new RangeError('inner', { cause: 5 }) }), new AggregateError([new Error('one'), 2], 'many'));
console.log(Object.assign(new Error('x'), { stack: '' }), Object.assign(new Error('x'), { stack: 5 }));
const changed = withStack(new Error('before'), 'f (a.js:1:1)');
changed.message = 'after';
console.log(changed, { nested: [withStack(new TypeError('two\nlines'), 'f (a.js:1:1)', 'g (a.js:2:1)')] });

const shared = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name} (a.js:1:1)`);
const cause = withStack(new Error('low'), 'deep (a.js:9:9)', ...shared);
console.log(withStack(new Error('high', { cause }), 'wrap (a.js:5:5)', ...shared));
const loop = new Error('loop');
loop.cause = loop;
console.log(loop, Promise.allSettled([]), inspect({ error: Object.assign(new Error('x'), { a: 1 }) }, { depth: 0 }));
console.log(JSON.stringify(inspect(withStack(new Error('x'), 'f (/p/node_modules/lib/a.js:1:1)', 'g (node:events:1:1)'), { colors: true })));
try {
  require('node:path').join(null);
} catch (error) {
  console.log(String(error), Object.keys(error), error instanceof TypeError);
}
