// `node:readline`: an interface whose `question` takes a callback, and the escape sequences that move a cursor.
'use strict';

const { BaseInterface, ASK } = require('internal/readline/interface');
const promises = require('readline/promises');

class Interface extends BaseInterface {
  question(query, options, callback) {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    if (typeof callback === 'function') this[ASK](query, options?.signal, callback, () => {});
  }
}
Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = promises.Interface.prototype.question;

function send(stream, commands, callback) {
  const text = commands
    .filter(Boolean)
    .map((command) => `\x1b[${command}`)
    .join('');
  if (stream != null && text) return stream.write(text, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') [y, callback] = [undefined, y];
  return send(
    stream,
    [typeof x === 'number' && (typeof y === 'number' ? `${y + 1};${x + 1}H` : `${x + 1}G`)],
    callback,
  );
}

const step = (distance, back, forward) => distance && Math.abs(distance) + (distance < 0 ? back : forward);

module.exports = {
  Interface,
  createInterface: (input, output) => new Interface(input, output),
  clearLine: (stream, direction, callback) =>
    send(stream, [direction < 0 ? '1K' : direction > 0 ? '0K' : '2K'], callback),
  clearScreenDown: (stream, callback) => send(stream, ['0J'], callback),
  cursorTo,
  moveCursor: (stream, dx, dy, callback) => send(stream, [step(dx, 'D', 'C'), step(dy, 'A', 'B')], callback),
  promises,
};
