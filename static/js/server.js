// Asking the server for a piece of a page.

import { setUpBlocks } from "./blocks.js";

/**
 * Resolves to the response, or rejects with an Error whose message is fit to show.
 * If the forum said when to try again, the Error's `wait` has that in milliseconds.
 */
export async function ask(url, body) {
  let response;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { "X-Requested-With": "fetch" } });
  } catch {
    throw new Error("The forum did not answer. Check your connection and try again.");
  }
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  const message = failure?.error?.message ?? `The forum answered with error ${response.status}.`;
  throw Object.assign(new Error(message), { wait: Number(response.headers.get("Retry-After")) * 1000 });
}

export async function parse(response) {
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return template.content;
}

/** Puts each element of the response in the place of the one that has its id. */
export async function swapIn(response) {
  const fragment = await parse(response);
  const focused = document.activeElement?.id;
  for (const element of [...fragment.children]) {
    document.getElementById(element.id)?.replaceWith(element);
    setUpBlocks(element);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Tells a screen reader of a change that happened away from the focus. */
export function announce(text) {
  document.getElementById("announcements").textContent = text;
}
