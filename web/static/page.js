// Copy buttons, filters, and the [data-live] parts of a page, which refresh every <body data-refresh> seconds.

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  // Only HTTPS and loopback pages have a clipboard; elsewhere the selection is ready for Ctrl+C.
  getSelection().selectAllChildren(target.previousElementSibling);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  getSelection().removeAllRanges();
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

// Arrow keys change a menu at every step, so by keyboard only the form's button submits it.
let byPointer = false;
document.addEventListener("pointerdown", () => (byPointer = true));
document.addEventListener("change", ({ target }) => {
  if (byPointer && target.matches("[data-auto] select")) target.form.requestSubmit();
});
document.addEventListener("keydown", (event) => {
  byPointer = false;
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.select();
});

// Empty fields would only clutter the address.
document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
const CONTROLS = "a[href], button, summary, [tabindex]";
const identity = (control) => [control.getAttribute("href"), control.form?.dataset.post, control.textContent].join();

function replace(part, fresh) {
  if (served.get(part.id) === fresh.innerHTML || part.querySelector(":is(input, select, textarea):focus")) return;
  served.set(part.id, fresh.innerHTML);
  for (const old of part.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${old.id}`)?.toggleAttribute("open", old.open);
  }
  const focused = part.contains(document.activeElement) && identity(document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  [...part.querySelectorAll(CONTROLS)].find((each) => identity(each) === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  try {
    if (document.hidden || !getSelection().isCollapsed) return;
    const response = await fetch(location.href);
    // The session has ended, or the start page now leads to a project.
    if (response.status === 401 || response.redirected) return location.reload();
    if (!response.ok) return;
    const { body } = new DOMParser().parseFromString(await response.text(), "text/html");
    document.body.dataset.refresh = body.dataset.refresh;
    for (const fresh of body.querySelectorAll("[data-live]")) replace(document.getElementById(fresh.id), fresh);
  } catch {
    // The server is restarting; the next turn tries again.
  } finally {
    schedule();
  }
}

function schedule() {
  const seconds = Number(document.body.dataset.refresh);
  if (seconds) setTimeout(refresh, seconds * 1000);
}

schedule();
