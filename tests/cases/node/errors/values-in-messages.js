'use strict';
const assignTo = (object) => () => { Object.freeze(Object.assign(object, { own: 1 })).own = 2; };
const attempts = [
  () => Object.create(1n << 6400n),
  () => new Map().forEach(1),
  () => new Set().forEach({}),
  () => Object.groupBy([], 1),
  () => +{ [Symbol.toPrimitive]: 'text' },
  () => [].map('long '.repeat(30)),
  () => { Object.seal([1, 2, 3]).length = 1; },
  assignTo(Function(`/* ${'long '.repeat(30)}*/`)),
  assignTo(Math.abs.bind()),
  assignTo({ toString: null, [Symbol.toStringTag]: 'Tagged' }),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.message);
  }
}
