// `console.Console`: the class for consoles that write to other streams.
'use strict';

const { newConsole, globalConsole } = require('internal/natives');
const { newError, checkInteger } = require('internal/errors');

/** It takes the two streams, or an object of them and further options. */
function Console(first, second) {
  const options = !first || typeof first.write === 'function' ? { stdout: first, stderr: second } : first;
  const { stdout, stderr = stdout, inspectOptions, colorMode, groupIndentation = 2 } = options;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write !== 'function') throw newError('ERR_CONSOLE_WRITABLE_STREAM', name);
  }
  checkInteger(groupIndentation, 'groupIndentation', 0, 1000);
  const settings = { colors: colorMode === true, ...inspectOptions };
  return newConsole((new.target ?? Console).prototype, stdout, stderr, settings, groupIndentation);
}

Object.setPrototypeOf(Object.getPrototypeOf(globalConsole()), Console.prototype);
module.exports = Console;
