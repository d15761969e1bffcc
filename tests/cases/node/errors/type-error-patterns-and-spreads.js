// What cannot be destructured or spread is named after where it came from.
const missing = undefined, nothing = null, five = 5, box = { five }, call = () => {};
let a;
class Secretive { #field; static write(target) { target.#field = 1; } }
for (const attempt of [
  () => { const { a: { b } } = box; },
  () => { const { a: { b } } = { a: null }; },
  () => { const [{}] = []; },
  () => { const [[b]] = [1]; },
  () => { const { a = 1 } = missing; },
  () => { const { a, b = 1 } = missing; },
  () => { const { [five]: a = 1 } = missing; },
  () => { ({ a: box.a } = missing); },
  () => (({ a }) => {})(null),
  () => (({ a: { b } }) => {})({}),
  () => { const [a] = five; },
  () => { const [a] = box.five; },
  () => { const [a] = call(); },
  () => { [a] = five; },
  () => { [a] = call(); },
  () => { for (const [a] of [1]); },
  () => { for (const { a } of [null]); },
  () => { for ([a] of [1]); },
  () => { for ({ a } of [null]); },
  () => call(...five),
  () => call(1, ...nothing),
  () => call(...call()),
  () => call(...five, 1),
  () => call(...[], ...missing),
  () => new Array(...box),
  () => [...five],
  () => call`text`(),
  () => Secretive.write(null),
]) {
  try { attempt(); } catch (error) { console.log(error.message); }
}
