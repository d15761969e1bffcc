// `node:tty`, as far as programs use it to decide on colours.
'use strict';

const STREAMS = ['stdin', 'stdout', 'stderr'];

exports.isatty = (descriptor) => Number.isInteger(descriptor) && process[STREAMS[descriptor]]?.isTTY === true;
