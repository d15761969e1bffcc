let fired = 0;
for (let index = 0; index < 1e6; index++) {
  setTimeout(() => {
    if (++fired === 1e6) console.log(fired);
  }, index % 100);
}
