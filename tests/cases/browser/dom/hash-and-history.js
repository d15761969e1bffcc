addEventListener("hashchange", (event) => console.log("hashchange", new URL(event.newURL).hash));
onpopstate = (event) => console.log("popstate", JSON.stringify(event.state), location.pathname);
setTimeout(() => {
  setTimeout(() => console.log("timer"), 0);
  location.hash = "top";
  console.log("assigned", location.hash);
}, 100);
setTimeout(() => {
  history.replaceState({ page: 1 }, "", "/one");
  history.pushState({ page: 2 }, "", "/two?q=1");
  console.log(location.pathname, location.search, history.state.page);
  history.back();
  console.log("back() returned", location.pathname);
}, 200);
