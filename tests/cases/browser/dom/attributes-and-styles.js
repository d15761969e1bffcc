const attempt = (work) => {
  try {
    work();
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
};
const box = document.body.appendChild(document.createElement("DIV"));
box.setAttribute("Data-Item-Count", 3);
box.dataset.userName = "Ada";
delete box.dataset.missing;
console.log(JSON.stringify({ ...box.dataset }), box.getAttributeNames().join(), "itemCount" in box.dataset);
box.className = " a  b a ";
console.log(box.classList.length, box.classList.replace("a", "c"), box.className, [...box.classList].join("+"));
console.log(box.toggleAttribute("hidden"), box.hidden, box.toggleAttribute("hidden"), box.attributes[0].name);
box.style.backgroundColor = "#f00";
box.style.left = 5;
box.style.top = 0;
box.style.setProperty("--Gap", "2px");
box.style.setProperty("color", "red", "important");
console.log(box.getAttribute("style"), box.style.length, box.style.color, `[${box.style.width}]`);
box.style.cssText = "display:none;width:3px";
console.log(box.style.cssText, getComputedStyle(box).display, getComputedStyle(document.body).display);
box.title = 'a "quoted" <word> & more';
console.log(box.cloneNode().outerHTML);
console.log(String(box), box instanceof HTMLDivElement, box instanceof EventTarget, String(box.children), String(window));
attempt(() => box.classList.add("a b"));
attempt(() => box.classList.add(""));
attempt(() => box.setAttribute("a b", ""));
attempt(() => box.appendChild("text"));
attempt(() => box.appendChild(document.body));
attempt(() => box.removeChild(document.body));
attempt(() => box.insertBefore(document.createElement("i"), document.body));
attempt(() => box.querySelectorAll("p:nope"));
attempt(() => box.insertAdjacentHTML("inside", ""));
attempt(() => document.createElement("<p>"));
attempt(() => new HTMLElement());
