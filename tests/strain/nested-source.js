// Source that is nested too deeply is refused. What is accepted runs even when the stack is nearly used up.
const constructs = [
  ['(', '1', ')'], ['[', '', ']'], ['{', '', '}'], ['({a:', '1', '})'], ['[...', '[]', ']'], ['`${', '1', '}`'],
  ['!', '1', ''], ['typeof ', '1', ''], ['a=', '1', ''], ['1**', '1', ''], ['0?1:', '1', ''], ['1?', '1', ':1'],
  ['a=>', '1', ''], ['(a=', '1', ')=>1'], ['async()=>await(', '1', ')'], ['function f(){', '', '}'],
  ['a(', '', ')'], ['new ', 'a', ''], ['', 'a', '.a'], ['', 'a', '()'], ['', 'a', '[0]'], ['', 'a', '``'],
  ['if(1)', ';', ''], ['for(;0;)', ';', ''], ['for(const a of [1])', ';', ''], ['while(0)', ';', ''],
  ['do ', ';', 'while(0);'], ['try{', '', '}finally{}'], ['switch(1){case 1:', '', '}'], ['with({})', ';', ''],
  ['(class extends ', 'Object', '{})'], ['(class{static{', '', '}})'],
];
const source = ([before, middle, after], depth) => before.repeat(depth) + middle + after.repeat(depth);

function isRefused(text) {
  try {
    Function(text);
    return false;
  } catch (error) {
    return error instanceof RangeError;
  }
}

console.log('not refused:', constructs.filter((construct) => !isRefused(source(construct, 200_000))));

const deepest = constructs.map((construct) =>
  [3990, 1990, 1320, 990].map((depth) => source(construct, depth)).find((text) => !isRefused(text)),
);
const uncalled = deepest.map((text) => Function('a', text));

// A long chain of proxies uses up the native stack, not the frames. Its far end is the last to have room.
function withLittleStack(work) {
  let proxy = { get end() { try { reach(); } catch { work(); } } };
  for (let level = 0; level < 2000; level++) proxy = new Proxy(proxy, {});
  const reach = () => proxy.end;
  reach();
}

let attempts = 0;
withLittleStack(() => {
  if (attempts > 0) return;
  for (const run of [...uncalled, ...deepest.map((text) => () => (0, eval)(text))]) {
    attempts++;
    try { run(Object); } catch {}
  }
});
console.log('attempts:', attempts);
