// With no `await` between the read and the write, nothing can come between them.
let balance = 100;

async function deposit(amount) {
  await fetch(`https://bank.example/approve?amount=${amount}`);
  balance += amount;
}

process.on('exit', () => console.log('balance:', balance));
deposit(10);
setTimeout(deposit, 100, 25);
