// Each call pushes a frame onto the stack, and each return pops one. The last call made is the first to finish.
function multiply(a, b) {
  return a * b;
}

function square(n) {
  return multiply(n, n);
}

function printSquare(n) {
  console.log(square(n));
}

printSquare(4);
