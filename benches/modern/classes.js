class Shape {
  static count = 0;
  #id = Shape.count++;
  constructor(name) { this.name = name; }
  get id() { return this.#id; }
  describe() { return this.area() + this.id % 3; }
}
class Rectangle extends Shape {
  constructor(width, height) { super('rectangle'); this.width = width; this.height = height; }
  area() { return this.width * this.height; }
}
class Square extends Rectangle {
  constructor(side) { super(side, side); }
  describe() { return super.describe() + 1; }
}
class Circle extends Shape {
  radius = 1;
  area() { return Math.floor(Math.PI * this.radius ** 2); }
}
let total = 0;
for (let index = 0; index < 600000; index++) {
  for (const shape of [new Rectangle(index % 9, 2), new Square(index % 5), new Circle('circle')]) {
    total += shape.describe() + (shape instanceof Rectangle ? 1 : 0);
  }
}
console.log(total);
