// What both kinds of chart share: colours, labels, quantities and the frame.

// Lines differ in their dash or symbol too, so that colour never tells them apart alone.
export const TONES = ["accent", "teal", "amber", "pink", "sky", "faster", "failed", "muted"];

export const dataOf = (element) => JSON.parse(element.querySelector("script").textContent);

// A variable holds the colours of both themes; only an element that uses it settles on one.
export function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const found = getComputedStyle(probe).color;
  probe.remove();
  return found;
}

// Plotly reads its labels as HTML. Every text from the server goes through here.
export function label(text, longest = 60) {
  const shown = text.length > longest ? `${text.slice(0, longest)}…` : text;
  return shown.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export const quantity = (value, unit) => `${value.toLocaleString("en", { maximumSignificantDigits: 4 })} ${unit}`;

export const frame = (element) => ({
  paper_bgcolor: colour("card"),
  plot_bgcolor: colour("card"),
  font: { family: getComputedStyle(element).fontFamily, size: 12, color: colour("muted") },
  showlegend: true,
});

export const axis = (title) => ({
  title: { text: label(title), standoff: 8 },
  gridcolor: colour("line"),
  zerolinecolor: colour("line"),
  linecolor: colour("line"),
  ticklabelstandoff: 5,
  fixedrange: true,
});
