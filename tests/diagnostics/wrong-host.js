document.querySelector("p");
