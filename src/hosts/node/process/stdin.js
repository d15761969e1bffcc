// `process.stdin`: a readable stream that asks for input only while the program wants it.
'use strict';

const { Readable } = require('stream');
const { Buffer } = require('buffer');
const input = require('internal/input');

let isWaiting = false;

function awaitInput() {
  if (isWaiting) return;
  isWaiting = true;
  input.whenReadable(() => {
    isWaiting = false;
    // Reading blocks, so a program that has stopped listening must not get that far.
    const isPaused = stdin.readableFlowing === false && stdin.listenerCount('readable') === 0;
    if (stdin.destroyed) return;
    if (isPaused) return void stdin.once('resume', awaitInput);
    const bytes = input.read();
    stdin.push(bytes.length > 0 ? Buffer.from(bytes.buffer) : null);
  });
}

const stdin = new Readable({ read: awaitInput });
stdin.fd = 0;
stdin.ref = stdin.unref = () => stdin;

module.exports = stdin;
