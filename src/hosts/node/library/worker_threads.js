// `node:worker_threads`, as a main thread that starts no worker sees it.
'use strict';

const { MessageChannel, MessagePort } = require('internal/web/messaging');

module.exports = { MessageChannel, MessagePort, isMainThread: true, threadId: 0, parentPort: null, workerData: null };
