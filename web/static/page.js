// Copy buttons, and pages that refresh themselves every <body data-refresh> seconds.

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

let shown = document.body.innerHTML;

function show(body) {
  shown = body.innerHTML;
  for (const old of document.querySelectorAll("details[id]")) {
    body.querySelector(`#${old.id}`)?.toggleAttribute("open", old.open);
  }
  const link = document.activeElement?.getAttribute("href");
  document.body.replaceWith(body);
  if (link) body.querySelector(`a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true });
}

async function refresh() {
  try {
    if (document.hidden || !getSelection().isCollapsed) return;
    const response = await fetch(location.href);
    const { body } = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok && body.innerHTML !== shown) show(body);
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
