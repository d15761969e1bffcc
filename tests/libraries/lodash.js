// lodash as one file, as single modules, in its functional form, and through `import`.
const _ = require('lodash');
const fp = require('lodash/fp');

const orders = _.times(12, (id) => ({ id, city: ['Oslo', 'Lima', 'Pune'][id % 3], total: (id * 37) % 23 }));
console.log(_(orders).groupBy('city').mapValues((group) => _.sumBy(group, 'total')).value());
console.log(_.orderBy(orders, ['city', 'total'], ['asc', 'desc']).slice(0, 3));
console.log(fp.flow(fp.filter({ city: 'Lima' }), fp.map('total'), fp.chunk(3))(orders));
console.log(_.words('déjàVu XMLHttpRequest 2nd'), _.deburr('déjà vu'), _.kebabCase('Foo Bar__baz'));
console.log(_.truncate('👩‍👩‍👧 goes a long way', { length: 9 }), _.escape('<a href="x">'));
console.log(_.template('<% _.each(names, (name) => { %><li><%- name %></li><% }) %>${ n }')({ names: ['a&b'], n: 1 }));
console.log(require('lodash/merge')({ a: [{ b: 2 }] }, { a: [{ c: 3 }, 4] }), _.set({}, 'a[1].b', 5));

const tangle = { map: new Map([[1, new Set([2])]]), bytes: new Uint8Array(2), when: new Date(0), pattern: /a/gi };
tangle.self = tangle;
console.log(_.cloneDeep(tangle), _.isEqual(tangle, _.cloneDeep(tangle)));

const values = [1n, NaN, 'text', Symbol(), [], {}, Math.max, new Error(), Buffer.alloc(1), new WeakMap(), /a/, null];
for (const name of _.functions(_).filter((name) => name.startsWith('is'))) {
  console.log(name, values.map((value) => Number(_[name](value))).join(''));
}

const debounced = _.debounce((word) => console.log('debounced', word), 100);
['a', 'b', 'c'].forEach(debounced);
_.defer(() => import('lodash').then((module) => console.log('the same through import:', module.default === _)));
