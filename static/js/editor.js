// The editor: its draft, live preview, files and images, and length check.

import { setUpBlocks } from "./blocks.js";
import { forgetDraft, keepDraft } from "./drafts.js";
import { ask, parse } from "./server.js";

const PREVIEW_PAUSE = 350;
const NOT_DIAGNOSED = "An image cannot be diagnosed. Copy the error from your terminal or notebook, and paste it as text.";

export function setUpEditor(form) {
  form.elements.body.spellcheck = !form.matches(".paste-box");
  if (form.dataset.draft) restoreDraft(form);
  if (form.dataset.previewUrl) previewWhileTyping(form);
  acceptFiles(form);
  form.addEventListener("submit", (event) => refuseTooLong(form, event));
  form.querySelector("[data-cancel]")?.addEventListener("click", (event) => cancel(form, event));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

function cancel(form, event) {
  const { value, defaultValue } = form.elements.body;
  if (value !== defaultValue && !confirm("Discard what you wrote?")) return event.preventDefault();
  forgetDraft(form.dataset.draft);
  if (form.closest(".post")) {
    event.preventDefault();
    form.closest(".post").querySelector("[data-comment]").focus();
    form.remove();
  }
}

function notify(form, level, ...content) {
  const notice = form.querySelector("[data-notice]");
  notice.className = `notice ${level}`;
  notice.replaceChildren(...content);
  notice.hidden = content.length === 0;
}

function restoreDraft(form) {
  const cannotSave = () => notify(form, "warning", "This browser cannot keep this draft. Do not reload the page.");
  const hidden = [...form.querySelectorAll("input[type=hidden]")].map((field) => [field, field.value]);
  if (!keepDraft(form, cannotSave)) return;
  const discard = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Discard it" });
  discard.addEventListener("click", () => {
    forgetDraft(form.dataset.draft);
    form.reset();
    for (const [field, value] of hidden) field.value = value; // a reset passes over hidden fields
    notify(form, "");
  });
  notify(form, "info", "Your draft is back. ", discard);
}

function withToken(form, name, value) {
  const data = new FormData();
  data.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  data.set(name, value);
  return data;
}

function previewWhileTyping(form) {
  const { body, preview: button } = form.elements;
  const pane = form.querySelector("[data-preview]");
  let timer;

  const refreshIn = (pause) => {
    clearTimeout(timer);
    timer = setTimeout(refresh, pause);
  };
  const refresh = async () => {
    if (pane.hidden) return;
    const text = body.value;
    const shown = await ask(form.dataset.previewUrl, withToken(form, "body", text)).then(parse, (error) => {
      if (error.wait) refreshIn(error.wait);
      return Object.assign(document.createElement("p"), { className: "notice warning", role: "status", textContent: error.message });
    });
    if (text !== body.value) return; // a newer preview is on its way
    pane.replaceChildren(shown);
    setUpBlocks(pane);
  };
  button.type = "button";
  button.ariaExpanded = String(!pane.hidden);
  button.addEventListener("click", async () => {
    pane.hidden = !pane.hidden;
    button.ariaExpanded = String(!pane.hidden);
    await refresh();
    if (!pane.hidden) button.scrollIntoView({ block: "center" });
  });
  body.addEventListener("input", () => refreshIn(PREVIEW_PAUSE));
}

function acceptFiles(form) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  const button = form.querySelector("[data-choose-file]");
  button.hidden = false;
  form.querySelector("[data-without-script]")?.remove();
  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    await insertFiles(form, [...chooser.files]);
    chooser.value = "";
  });

  form.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dropping");
  });
  form.addEventListener("dragleave", () => form.classList.remove("dropping"));
  form.addEventListener("drop", (event) => {
    form.classList.remove("dropping");
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    insertFiles(form, [...event.dataTransfer.files]);
  });

  form.elements.body.addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    // A spreadsheet or word processor offers its text and a picture of it, and the text is the better one.
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    insertFiles(form, [...files]);
  });
}

async function insertFiles(form, files) {
  const { body } = form.elements;
  const problems = [];
  for (const file of files) {
    notify(form, "info", `Adding ${file.name}…`);
    try {
      const { text, warnings } = await (isImage(file) ? sendImage(form, file) : sendText(form, file));
      const gap = body.selectionEnd > 0 ? "\n\n" : "";
      body.setRangeText(`${gap}${text}\n`, body.selectionEnd, body.selectionEnd, "end");
      body.dispatchEvent(new Event("input", { bubbles: true }));
      problems.push(...warnings);
    } catch (error) {
      problems.push(`${file.name}: ${error.message}`);
    }
  }
  notify(form, "warning", ...problems.map((problem) => `${problem} `));
  body.focus();
}

function isImage(file) {
  return file.type.startsWith("image/");
}

async function sendText(form, file) {
  const response = await ask(form.dataset.fileUrl, withToken(form, "file", file));
  return response.json();
}

async function sendImage(form, file) {
  if (!form.dataset.imageUrl) throw new Error(NOT_DIAGNOSED);
  const response = await ask(form.dataset.imageUrl, withToken(form, "image", file));
  form.querySelector("[data-image-advice]").hidden = false;
  return response.json();
}

function refuseTooLong(form, event) {
  for (const field of form.querySelectorAll("[data-limit]")) {
    const limit = Number(field.dataset.limit);
    // The server counts characters, and `length` counts some of them twice.
    const length = field.value.length > limit ? [...field.value].length : field.value.length;
    if (length > limit) {
      event.preventDefault();
      const counts = `${length.toLocaleString("en")} characters, and the limit is ${limit.toLocaleString("en")}`;
      notify(form, "error", `${field.labels[0].textContent}: this has ${counts}. Shorten it; nothing is lost.`);
      return;
    }
  }
}
