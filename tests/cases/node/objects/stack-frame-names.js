// Each line shows the two calls around `where()`, without the file's path.
Error.stackTraceLimit = 3;
function where() {
  const lines = new Error().stack.split('\n').slice(2);
  console.log(lines.map((line) => line.trim().replaceAll(__filename, 'file')).join(' | '));
}
function main() {
  class Shop {
    constructor() { where(); }
    open() { where(); }
    static create() { where(); }
    get price() { where(); }
    #secret() { where(); }
    reveal() { this.#secret(); }
  }
  const shop = new Shop();
  shop.open();
  Shop.create();
  shop.price;
  shop.reveal();
  function Old() {}
  Old.prototype.run = function () { where(); };
  new Old().run();
  const object = { alias: function original() { where(); } };
  object.alias();
  (function () { where(); }).call(object);
  (function named() { where(); }).apply(5, []);
  (function bound() { where(); }).bind(null)();
  Reflect.apply(function reflected() { where(); }, null, []);
  [1].map(() => where());
  new Map([[1, 2]]).forEach(function visit() { where(); });
  new Promise(() => where());
  JSON.parse('1', where);
  new Proxy({}, { get() { where(); } }).anything;
  new Proxy(function behind() { where(); }, {})();
  eval('where()');
  eval('(function nested() { eval("where()"); })()');
  new Function('where', 'where()')(where);
}
main();
