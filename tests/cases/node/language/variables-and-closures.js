// Closures copy a variable that never changes, and share one that does. Neither may show.
function attempt(action) { try { return action(); } catch (error) { return error.message; } }
function early() { const read = () => late; const before = attempt(read); const late = 1; return [before, read()]; }
function hoisted() { const seen = attempt(read); let value = 2; return [seen, read()]; function read() { return value; } }
function skipped(which) { switch (which) { case 0: const inCase = 3; case 1: return attempt(() => inCase); } }
function everyRound() { const seen = []; for (let i = 0; i < 2; i++) { seen.push(attempt(() => fresh)); let fresh = i; } return seen; }
function defaults(a, read = () => a) { var a = 'inner'; return [a, read()]; }
function tied(a, b) { arguments[0] = 'element'; b = 'name'; return [a, arguments[1]]; }
function extra(a) { var unset; return [a, unset]; }
function declared() { eval('var added = 4'); return () => added; }
function inBlock() { const before = typeof leaked; { function leaked() {} function unused() {} } return [before, typeof leaked]; }
function overwritten() { let held = { n: 1 }; held.n = (held = { n: 5 }, 2); let list = [1]; list[(list = [9], 0)] += 1; return [held, list]; }
console.log(early(), hoisted(), skipped(0), skipped(1), everyRound());
console.log(defaults('outer'), tied(1, 2), extra(1, 2, 3), declared()(), inBlock(), overwritten());
