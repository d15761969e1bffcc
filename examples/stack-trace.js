// An error remembers the stack as it was when the error was made: innermost call first.
function inner() {
  throw new Error('Oops!');
}

function middle() {
  inner();
}

function outer() {
  middle();
}

outer();
