setTimeout(() => {
  let ticks = 0;
  const id = setInterval(() => {
    console.log("tick", ++ticks);
    setTimeout(() => console.log("timer of a tick"));
    if (ticks === 2) clearInterval(id);
  }, 0);
  setTimeout(() => console.log("zero"), 0);
}, 100);
setTimeout(() => console.log(alert("hi"), confirm("sure?"), prompt("name?") === null), 200);
