// The stack has a limit. Recursion that never returns reaches it, and that is an error like any other.
function countdown(n) {
  return countdown(n - 1);
}

try {
  countdown(3);
} catch (error) {
  console.log('caught:', error.message);
}

countdown(3);
