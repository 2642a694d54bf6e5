// Code, logs, tracebacks and tables: the copy button, and scrolling by keyboard.

const MAY_SCROLL = ".prose :is(pre, table, .exception), .popup, h1.long";

// Safari lets no key reach a box that scrolls unless it has a tabindex. One that fits needs no stop of its own.
const sizes = new ResizeObserver((entries) => {
  for (const { target: box } of entries) {
    if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
});

export function setUpBlocks(root) {
  addCopyButtons(root);
  for (const box of root.querySelectorAll(MAY_SCROLL)) sizes.observe(box);
}

function addCopyButtons(root) {
  for (const block of root.querySelectorAll(".block:not(:has(> .copy))")) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: "Copy", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      const raw = [...block.querySelectorAll("pre")].map((part) => part.textContent).join("");
      button.textContent = (await copy(raw)) ? "Copied" : "Not copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    block.append(button);
  }
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers keep the clipboard API from plain HTTP, which a forum on a closed network may well use.
    const provide = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", provide);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", provide);
    return copied;
  }
}
