// Each shortcut for plain promises must give way once a program could tell.
const { then } = Promise.prototype;
const { resolve } = Promise;
const species = Object.getOwnPropertyDescriptor(Promise, Symbol.species);
const patches = {
  nothing() {},
  then(note) { Promise.prototype.then = function (...handlers) { note('then'); return then.apply(this, handlers); }; },
  resolve(note) { Promise.resolve = function (value) { note('resolve'); return resolve.call(this, value); }; },
  species(note) { Object.defineProperty(Promise, Symbol.species, { get() { note('species'); return this; } }); },
  constructor(note) {
    Object.defineProperty(Promise.prototype, 'constructor', { get() { note('constructor'); return Promise; } });
  },
  inherited(note) { Object.defineProperty(Object.prototype, 'then', { configurable: true, get() { note('get'); } }); },
};
const uses = {
  all: () => Promise.all([resolve.call(Promise, 1), 2]),
  follow: () => new Promise((settle) => settle(resolve.call(Promise, 1))),
  await: async () => { await resolve.call(Promise, 1); await {}; },
  finally: () => resolve.call(Promise, 1).finally(() => {}),
};
const pairs = Object.keys(patches).flatMap((patch) => Object.keys(uses).map((use) => [patch, use]));
(function next() {
  if (pairs.length === 0) return;
  const [patch, use] = pairs.shift(), notes = [];
  patches[patch]((note) => notes.push(note));
  uses[use]();
  setTimeout(() => {
    Promise.prototype.then = then;
    Promise.resolve = resolve;
    Object.defineProperty(Promise, Symbol.species, species);
    Object.defineProperty(Promise.prototype, 'constructor', { value: Promise, writable: true });
    delete Object.prototype.then;
    console.log(patch, use, notes.join());
    next();
  });
})();
