// Makes the calls that `numbers` choose. Any of them may throw.
(numbers, values) => {
  const { apply, construct, ownKeys, getPrototypeOf } = Reflect;
  let used = 0;
  const pick = (list) => list[numbers[used++ % numbers.length] % list.length];
  const roots = [[3, 1, 2], 'abc', 12.5, 7n, /(b)/g, new Date(0), new Map([[1, 2]]), new Float64Array(4), [1].values()];
  const names = ownKeys(globalThis);
  const modules = ['util', 'buffer', 'fs', 'path', 'url', 'timers', 'events', 'assert', 'module'];
  const hostRoot = () => (typeof require === 'function' ? require(pick(modules)) : pick([document, document.body]));
  values.push(1, 2, 3, 'a', '1', 'en-US', { length: 3 }, new ArrayBuffer(8), ...roots);

  for (let round = 0; round < 6; round++) {
    try {
      let owner = pick([() => pick(roots), () => globalThis[pick(names)], () => globalThis[pick(names)], hostRoot])();
      const results = [owner];
      for (let call = 0; call < 8; call++) {
        try {
          const some = () => pick(pick([values, values, results]));
          const list = [some(), some(), some()].slice(pick([0, 1, 1, 2, 2, 3]));
          if (typeof owner === 'function' && pick([true, false])) {
            owner = construct(owner, list);
          } else {
            const key = pick(ownKeys(pick([Object(owner), getPrototypeOf(owner)])));
            const member = owner[key];
            if (typeof member === 'function') results.push(apply(member, pick([owner, owner, owner, some()]), list));
            else owner[key] = some();
          }
        } catch {}
      }
      console.log(owner, results);
    } catch {}
  }
}
