function watch(name, xhr) {
  for (const type of ["readystatechange", "progress", "abort", "load", "loadend"]) {
    xhr.addEventListener(type, () => console.log(name, type, xhr.readyState, xhr.status));
  }
  return xhr;
}
const aborted = watch("aborted", new XMLHttpRequest());
aborted.open("GET", "/slow");
aborted.send();
setTimeout(() => {
  aborted.abort();
  console.log("abort() returned", aborted.readyState);
}, 50);

setTimeout(() => {
  const post = watch("post", new XMLHttpRequest());
  post.open("POST", "/save");
  post.upload.onload = (event) => console.log("uploaded", event.loaded);
  post.onload = () => console.log(post.statusText, post.getResponseHeader("X-Id"), post.getResponseHeader("nope") === null);
  post.send("hello");
  try {
    post.send();
  } catch (error) {
    console.log(error.message);
  }
}, 100);

setTimeout(() => {
  const early = watch("early", new XMLHttpRequest());
  early.addEventListener("readystatechange", () => early.readyState === 2 && early.abort());
  early.open("GET", "/quick");
  early.send();
}, 300);
