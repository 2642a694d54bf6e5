// Fills in the diagnosis once the worker has made it.

import { announce, ask, swapIn } from "./server.js";

const FIRST_PAUSE = 150;
const LONGEST_PAUSE = 4000;
const SLOW = "Your post is saved, and is waiting its turn. The diagnosis will appear here by itself.";

export async function followDiagnosis() {
  const pending = document.querySelector("[data-pending]");
  if (!pending) return;
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.4, LONGEST_PAUSE)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const response = await ask(pending.dataset.pending).catch(() => null);
    if (response?.status === 200) {
      await swapIn(response);
      announce("The diagnosis is ready.");
      return;
    }
    if (pause === LONGEST_PAUSE) pending.querySelector("[data-pending-note]").textContent = SLOW;
  }
}
