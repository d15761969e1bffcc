let tick = 0;
globalThis.note = (what) => console.log(tick, what);
function importAll(names) {
  tick = 0;
  queueMicrotask(function count() { if (++tick < 30) queueMicrotask(count); });
  for (const name of names) {
    import(`./dynamic-import-ticks.d/${name}.mjs`).then(() => note(`${name} imported`), () => note(`${name} failed`));
  }
}
importAll(['deep', 'shallow', 'twice', 'twice', 'waits', 'throws', 'missing']);
setTimeout(importAll, 1, ['deep', 'throws']);
