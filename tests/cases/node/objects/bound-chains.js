// However many bound functions wrap each other, the innermost `this` wins and the arguments go from the inside out.
function report(...rest) {
  if (new.target) this.target = new.target.name;
  else return [this.name, ...rest].join();
}
const inner = report.bind({ name: 'inner' }, 1, 2);
const middle = inner.bind({ name: 'middle' });
const outer = middle.bind({ name: 'outer' }, 3);
console.log(outer(4), inner(3, 4, 5, 6, 7, 8, 9));
for (const target of [outer, inner, Array]) console.log(Reflect.construct(outer, [], target).target);
console.log(Reflect.construct(inner, [], Map).target);

let long = (...rest) => rest.length + rest.at(-1);
for (let index = 0; index < 200; index++) long = long.bind(null, index);
console.log(long(), long('!'));
