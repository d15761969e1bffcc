// Packages pass exports on in a loop, load modules that they never use, and ask about the terminal and the engine.
import { isatty } from 'node:tty';
import { bundled, kinds } from './packages.d/habits.mjs';

console.log(bundled.part, 'secret' in bundled, kinds);
console.log(isatty(1), isatty(99), isatty('length'), process.versions.v8.split('.')[0]);
