const { Stream, Writable } = require('stream');
const diagnostics = require('diagnostics_channel');

console.log(require('constants').R_OK, require('path').win32.sep);

const channel = diagnostics.channel('news');
const listen = (message, name) => console.log(name, message);
console.log(channel.hasSubscribers, channel === diagnostics.channel('news'));
diagnostics.subscribe('news', listen);
channel.publish('heard');
console.log(diagnostics.unsubscribe('news', listen), diagnostics.hasSubscribers('news'));
console.log(diagnostics.tracingChannel('work').traceSync(Math.max, {}, null, 1, 2));

const bare = new Stream();
const write = (chunk, encoding, done) => (console.log(chunk), done());
bare.pipe(new Writable({ write })).on('finish', () => console.log('finished', bare.listenerCount('data')));
bare.emit('data', 'a');
bare.emit('end');
