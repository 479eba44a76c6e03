// Draws a series with Plotly. The server has escaped every label.

const element = document.querySelector("[data-chart]");
const SYMBOLS = { slower: "triangle-up", faster: "triangle-down", wrong: "x", failed: "square-open" };
const MAX_LABELLED = 12;

function draw(data) {
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const trace = (items, look) => ({
    x: items.map(({ x }) => x),
    y: items.map(({ y }) => y ?? 0.06),
    hovertext: items.map(({ x, text }) => `<b>${text}</b><br>${data.commits[x].sha.slice(0, 7)} ${data.commits[x].title}`),
    hoverinfo: "text",
    cliponaxis: false,
    ...look,
  });
  const traces = [
    trace(data.points, {
      name: "median",
      mode: data.points.length > 150 ? "lines" : "lines+markers",
      line: { color: colour("accent"), width: 2 },
    }),
  ];
  for (const [verdict, symbol] of Object.entries(SYMBOLS)) {
    const valueless = verdict === "wrong" || verdict === "failed";
    const events = data.events.filter((each) => each.verdict === verdict && (valueless || each.y !== null));
    if (!events.length) continue;
    traces.push(
      trace(valueless ? events.map((each) => ({ ...each, y: null })) : events, {
        name: verdict,
        mode: data.events.length > MAX_LABELLED ? "markers" : "markers+text",
        text: events.map(({ text }) => text),
        textposition: verdict === "faster" ? "bottom center" : "top center",
        textfont: { color: colour(verdict) },
        marker: { symbol, size: valueless ? 10 : 14, color: colour(verdict), line: { width: verdict === "failed" ? 2 : 0 } },
        // These have no value, so they stand at the foot of an axis of their own.
        yaxis: valueless ? "y2" : "y",
      }),
    );
  }
  const step = Math.ceil(data.commits.length / Math.max(2, element.clientWidth / 85));
  const ticks = data.commits.map((_, x) => x).filter((x) => x % step === 0);
  const top = Math.max(0, ...data.points.map(({ y }) => y)) * 1.18 || 1;
  const layout = {
    margin: { l: 68, r: 28, t: 44, b: 44 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: style.fontFamily, size: 12, color: colour("muted") },
    hoverlabel: { align: "left", bgcolor: colour("card"), bordercolor: colour("muted"), font: { color: colour("text") } },
    hovermode: "closest",
    showlegend: true,
    legend: { orientation: "h", x: 1, xanchor: "right", y: 1.02, yanchor: "bottom" },
    xaxis: {
      range: [-0.6, data.commits.length - 0.4],
      tickvals: ticks,
      ticktext: ticks.map((x) => data.commits[x].sha.slice(0, 7)),
      tickfont: { family: colour("mono"), size: 11 },
      showgrid: false,
      zeroline: false,
    },
    yaxis: { title: { text: data.axis }, range: [0, top], gridcolor: colour("line"), zerolinecolor: colour("muted") },
    shapes: data.changes.map(({ from, to, tone }) => ({
      type: "rect", x0: from, x1: to, yref: "paper", y0: 0, y1: 1, layer: "below", fillcolor: colour(tone), opacity: 0.16, line: { width: 0 },
    })),
    annotations: data.changes.slice(-MAX_LABELLED).map(({ from, to, tone, text }) => ({
      x: (from + to) / 2, yref: "paper", y: 1, text, showarrow: false, font: { color: colour(tone) },
    })),
    yaxis2: { overlaying: "y", range: [0, 1], visible: false, fixedrange: true },
  };
  return Plotly.react(element, traces, layout, { displayModeBar: false, responsive: true, showTips: false });
}

if (element) {
  const data = JSON.parse(element.dataset.chart);
  await draw(data);
  element.on("plotly_click", ({ points }) => location.assign(data.url + data.commits[points[0].x].sha));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(data));
}
