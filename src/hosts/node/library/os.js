// `node:os`. It describes one fixed machine, so that runs repeat and a program learns nothing of the real one.
'use strict';

const { defineLacking } = require('internal/classes');

const PROCESSORS = 4;
const MEMORY = 8 * 2 ** 30;

module.exports = {
  EOL: '\n',
  devNull: '/dev/null',
  arch: () => process.arch,
  availableParallelism: () => PROCESSORS,
  cpus: () =>
    Array.from({ length: PROCESSORS }, () => ({
      model: 'Virtual CPU',
      speed: 1000,
      times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 },
    })),
  endianness: () => 'LE',
  freemem: () => MEMORY / 2,
  homedir: () => process.env.HOME || '/home/user',
  hostname: () => 'localhost',
  loadavg: () => [0, 0, 0],
  machine: () => 'x86_64',
  networkInterfaces: () => ({}),
  platform: () => process.platform,
  release: () => '6.0.0',
  tmpdir: () => process.env.TMPDIR || '/tmp',
  totalmem: () => MEMORY,
  type: () => 'Linux',
  uptime: () => process.uptime(),
  userInfo: () => ({ uid: 1000, gid: 1000, username: 'user', homedir: module.exports.homedir(), shell: null }),
};
defineLacking(module.exports, 'os', { values: ['constants'] });
