const compose = (...steps) => (value) => steps.reduce((result, step) => step(result), value);
const add = (a) => (b) => a + b;
function makeCounter() {
  let count = 0;
  return { increment: () => ++count, current: () => count };
}
let total = 0;
for (let index = 0; index < 700000; index++) {
  const counter = makeCounter();
  counter.increment();
  counter.increment();
  total += compose(add(index % 7), add(counter.current()), (value) => value * 2)(1);
}
console.log(total);
