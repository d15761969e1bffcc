const assert = require('node:assert');
const report = (error) => console.log(`${error.name} ${error.code} ${error.operator} ${error.generatedMessage}\n${error.message}\n----`);
const show = (check) => {
  try {
    check();
    console.log('passed');
  } catch (error) {
    report(error);
  }
};
const fail = () => {
  throw Object.assign(new TypeError('bad value'), { code: 42 });
};

show(() => assert.throws(fail));
show(() => assert.throws(fail, TypeError));
show(() => assert.throws(fail, /^TypeError: bad/));
show(() => assert.throws(fail, { name: 'TypeError', message: /value/, code: 42 }));
show(() => assert.throws(fail, new TypeError('bad value')));
show(() => assert.throws(() => {}));
show(() => assert.throws(() => {}, TypeError, 'my words'));
show(() => assert.throws(fail, RangeError));
show(() => assert.throws(fail, /good/));
show(() => assert.throws(fail, { message: /value/, code: 43, extra: undefined }));
show(() => assert.throws(fail, function isGood() { return 1; }));
show(() => assert.throws(fail, 'bad value'));
show(() => assert.throws(() => { throw 5; }, { a: 1 }));
show(() => assert.throws(() => { throw 5; }, TypeError));
show(() => assert.throws(5));
show(() => assert.doesNotThrow(fail));
show(() => assert.doesNotThrow(fail, RangeError));
show(() => assert.doesNotThrow(fail, TypeError, 'my words'));

(async () => {
  await assert.rejects(async () => fail(), TypeError);
  await assert.rejects(Promise.resolve()).catch(report);
  await assert.rejects(() => 5).catch(report);
  await assert.rejects(fail).catch(report);
  await assert.doesNotReject(Promise.reject(new Error('no'))).catch(report);
  let ticks = 0;
  const count = () => ++ticks < 10 && Promise.resolve().then(count);
  count();
  await assert.rejects(Promise.reject(new Error('no')));
  console.log('microtasks:', ticks);
})();
