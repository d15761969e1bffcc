// What every generated file starts with.
//
// Node's order is a race wherever a timer may or may not be due. So whatever asks for a later turn of the loop blocks
// until the timers set so far are overdue, and then no load on the machine can change the order.
function block(milliseconds) {
  // Node's loop counts whole milliseconds, on a clock that may lag by one.
  const end = performance.now() + milliseconds + 2;
  while (performance.now() < end) {
    globalThis.Atomics?.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, end - performance.now());
  }
}

let timers, immediates, refreshes, gates, kept;

function reset() {
  [timers, immediates, refreshes] = [[], [], 3];
  gates = [0, 1, 2].map(() => Promise.withResolvers());
  kept = [0, 1, 2].map((index) => Promise.resolve(index));
  for (const name of ['uncaughtException', 'unhandledRejection', 'rejectionHandled']) process.removeAllListeners(name);
}

function timeout(delay, callback) {
  timers.push(setTimeout(callback, delay));
  block(delay || 1);
}

function interval(delay, rounds, callback) {
  const timer = setInterval(() => {
    if (--rounds === 0) clearInterval(timer);
    block(delay || 1);
    callback();
  }, delay);
  timers.push(timer);
  block(delay || 1);
}

function refresh(index) {
  if (refreshes-- > 0 && timers.at(index)?.refresh()) block(3);
}

function immediate(callback) {
  immediates.push(setImmediate(callback));
  block(0);
}

function log(label, ...values) {
  const describe = (key, value) => (value instanceof Error ? `${value.name}:${value.errors?.length ?? value.message}` : value);
  console.log([label, ...values.map((value) => JSON.stringify(value, describe))].join('='));
}

// Node schedules an immediate of its own after it has handled an exception.
function report(error, origin) {
  log(origin, error);
  block(0);
}

// It logs at each round of a queue, so that anything that takes a tick too many or too few shows.
function ruler(label, rounds, schedule) {
  if (rounds > 0) schedule(() => (log(label), ruler(label, rounds - 1, schedule)));
}

class Subclass extends Promise {}

// Each of these starts when the loop is empty, and Node goes on from there as it does after a main script.
const laterPrograms = [];
process.on('beforeExit', () => {
  if (laterPrograms.length === 0) return;
  // Without a turn of the loop there would be no further `beforeExit`.
  immediate(() => {});
  const hasOwnListener = process.listenerCount('beforeExit') > 1;
  if (hasOwnListener) return;
  log('|');
  reset();
  laterPrograms.shift()();
});

reset();
process.on('exit', (code) => log('exit', code));
