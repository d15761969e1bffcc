const module = 'a name that only an ES module can declare';
console.log(module, typeof require, navigator.userAgent);
