// Runs before the first paint, so that a chosen theme never flashes. Without a choice, the system's holds.

if (localStorage.theme) document.documentElement.style.colorScheme = localStorage.theme;

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.addEventListener("change", () => dispatchEvent(new Event("theme")));

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-theme]")) return;
  const system = systemIsDark.matches ? "dark" : "light";
  const chosen = (localStorage.theme || system) === "dark" ? "light" : "dark";
  document.documentElement.style.colorScheme = localStorage.theme = chosen === system ? "" : chosen;
  dispatchEvent(new Event("theme"));
});
