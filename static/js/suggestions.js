// Shows threads like a question while it is being written.

import { announce, ask, swapIn } from "./server.js";

const PAUSE = 300;

const form = document.querySelector("form.editor");
const panel = document.querySelector("[data-suggestions]");
let timer;
let isAsking = false;

const written = () => `${form.elements.title.value}\n${form.elements.body.value}`;
const listed = () => panel.querySelectorAll("li").length;

async function refresh() {
  if (isAsking) return; // one request at a time; the one under way looks again when it ends
  isAsking = true;
  const text = written();
  const failure = await ask(panel.dataset.url, new FormData(form)).then(show).catch((error) => error);
  // Told to wait, it keeps the threads that it has, and catches up afterwards.
  if (failure?.wait) await new Promise((resolve) => setTimeout(resolve, failure.wait));
  isAsking = false;
  if (failure?.wait || text !== written()) refresh();
}

async function show(response) {
  const before = listed();
  await swapIn(response);
  if (listed() !== before) announce(`Similar threads, after this form: ${listed()}`);
}

form.addEventListener("input", (event) => {
  if (!["title", "body"].includes(event.target.name)) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE);
});
if (written().trim()) refresh(); // a draft that came back
