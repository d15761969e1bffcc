function* source() {
  try { yield 1; yield Promise.reject('rejected'); yield 3; } finally { console.log('closed'); }
}
(async () => {
  try { for await (const value of source()) console.log(value); } catch (reason) { console.log(reason); }
})();
