let total = 0;
function round(remaining) {
  let chain = Promise.resolve(0);
  for (let link = 0; link < 500; link++) chain = chain.then((value) => (link % 10 ? value + 1 : new Promise((resolve) => resolve(value))));
  const others = Array.from({ length: 100 }, (_, index) => Promise.reject(index).catch((reason) => reason).finally(() => total++));
  return Promise.all([chain, ...others]).then(([value]) => {
    total += value;
    return remaining ? round(remaining - 1) : total;
  });
}
round(500).then((result) => console.log(result));
