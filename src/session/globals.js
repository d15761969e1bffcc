// The entry of a session: it makes globals of what a file under Node would have, or would have to require.
if (typeof require === 'function') {
  const define = (name, value) =>
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  define('require', require);
  define('module', module);
  for (const name of require('module').builtinModules) {
    if (name in globalThis || name.includes('/') || name.includes(':')) continue;
    Object.defineProperty(globalThis, name, {
      get: () => require(name),
      set: (value) => define(name, value),
      configurable: true,
    });
  }
}
