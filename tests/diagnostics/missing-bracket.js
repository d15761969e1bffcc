function greet(name) {
  console.log("hello", name;
}
