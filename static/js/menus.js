// Menus and chips are <details> elements. These close them as a menu would.

const POPUPS = ".chip, .menu";
const openPopup = () => document.querySelector(`:is(${POPUPS})[open]`);

export function closePopupsOnLeaving() {
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      // A click on a popup's plain text gives the focus to <main>, which is no leaving.
      if (type === "focusin" && target.matches("main")) return;
      if (!target.closest(POPUPS)) openPopup()?.removeAttribute("open");
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    openPopup()?.querySelector("summary").focus();
    openPopup()?.removeAttribute("open");
  });
}
