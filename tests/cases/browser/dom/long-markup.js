// Every offset is tried, so that each kind of token falls across any boundary between the parser's pieces.
const tail = '<p title="é &amp; ü">a&notin;b\r\nc<!-- 😀 --></p><script>1 < 2</script>\ufeff<br>';
const box = document.createElement("div");
const results = new Set();
for (let padding = 940; padding < 1030; padding++) {
  box.innerHTML = "x".repeat(padding) + tail;
  results.add(box.innerHTML.slice(padding));
}
console.log(escape([...results].join("|")));
