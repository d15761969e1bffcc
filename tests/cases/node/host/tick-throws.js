const { log } = console;
process.on('uncaughtException', (e) => log('handler', e));
function scene(name) {
  process.nextTick(() => { throw `${name}: tick`; });
  process.nextTick(log, `${name}: next tick`);
  queueMicrotask(() => log(`${name}: microtask`));
}
setTimeout(() => {
  setImmediate(scene, 'immediate');
  setImmediate(log, 'second immediate');
}, 10);
setTimeout(() => {
  setImmediate(log, 'immediate after the timer');
  scene('timer');
}, 60);
