// Each site runs once to fill its cache, and again after something that the cache relied on has changed.
const call = (object) => object.greet();
const read = (object) => object.size;
const add = (object) => { object.fresh = 1; return Object.keys(object); };
const spread = (list) => [...list];
const keys = (object) => { const found = []; for (const key in object) found.push(key); return found; };
class Base { greet() { return 'base'; } }
class Derived extends Base {}
const instance = new Derived();
console.log(call(instance), call(instance));
Derived.prototype.greet = () => 'shadowed';
console.log(call(instance));
delete Derived.prototype.greet;
Object.setPrototypeOf(Derived.prototype, { greet: () => 'reparented' });
console.log(call(instance));
const sized = { size: 1 };
console.log(read(sized), read(Object.defineProperty(sized, 'size', { get: () => 2 })));
console.log(add(new Base()), add(Object.freeze(new Base())));
Object.defineProperty(Base.prototype, 'fresh', { set() {} });
console.log(add(new Base()), keys(new Base()));
Base.prototype.listed = true;
console.log(keys(new Base()), spread([1, , 3]));
Array.prototype[1] = 'inherited';
const withInherited = spread([1, , 3]).join();
delete Array.prototype[1];
const iterator = Object.getPrototypeOf([].values());
const next = iterator.next;
iterator.next = () => ({ done: true });
const patched = spread([1, 2]);
iterator.next = next;
console.log(withInherited, patched);
