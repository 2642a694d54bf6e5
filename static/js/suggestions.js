// Shows threads like a question while it is being written.

import { ask, swapIn } from "./server.js";

const PAUSE = 300;

const form = document.querySelector("form.editor");
const { url } = document.querySelector("[data-suggestions]").dataset;
let timer;
let isAsking = false;

const written = () => `${form.elements.title.value}\n${form.elements.body.value}`;

async function refresh() {
  if (isAsking) return; // one request at a time; the one under way looks again when it ends
  isAsking = true;
  const text = written();
  const response = await ask(url, new FormData(form)).catch(() => null);
  if (response) await swapIn(response);
  isAsking = false;
  if (text !== written()) refresh();
}

form.addEventListener("input", (event) => {
  if (!["title", "body"].includes(event.target.name)) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE);
});
if (written().trim()) refresh(); // a draft that came back
