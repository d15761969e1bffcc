const outer = [1];
const inner = [2, outer, 3];
outer.push(inner, outer);
console.log(outer.join('-'), String(inner));

// A join that threw is no longer in progress.
const fragile = [1, { toString() { throw new Error('no text'); } }];
try { fragile.join(); } catch (error) { console.log(error.message); }
fragile.pop();
console.log(fragile.join(), [inner[0], [], null, undefined, 0.5, -0].join('€'), Array(4).join('ab'));
