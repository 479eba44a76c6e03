// Draws each finding's curves with Plotly. The server has escaped every label.

const TONES = ["accent", "muted", "slower", "faster"];

function draw(element) {
  const { axis, unit, curves } = JSON.parse(element.dataset.curves);
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const all = curves.flatMap(({ points }) => points);
  const labelled = all.some(({ at }) => typeof at === "string");
  // On two log scales, an order of growth is a slope.
  const scale = (values) => (Math.min(...values) > 0 && Math.max(...values) > 10 * Math.min(...values) ? "log" : "linear");
  const traces = curves.map(({ name, points }, index) => {
    const color = colour(TONES[index % TONES.length]);
    return {
      name,
      type: labelled ? "bar" : "scatter",
      x: points.map(({ at }) => at),
      y: points.map(({ value }) => value),
      marker: { color },
      error_y: {
        array: points.map(({ value, high }) => high - value),
        arrayminus: points.map(({ value, low }) => value - low),
        color: colour("text"),
        thickness: 1,
      },
    };
  });
  const places = all.map(({ at }) => at);
  const layout = {
    margin: { l: 68, r: 28, t: 30, b: 50 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: style.fontFamily, color: colour("muted") },
    showlegend: true,
    legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" },
    xaxis: { title: { text: axis }, type: labelled ? "category" : scale(places), tickvals: [...new Set(places)], showgrid: false },
    yaxis: { title: { text: unit }, type: labelled ? "linear" : scale(all.map(({ value }) => value)), rangemode: "tozero", minorloglabels: "complete", gridcolor: colour("line") },
  };
  Plotly.react(element, traces, layout, { displayModeBar: false, responsive: true, showTips: false });
}

const drawAll = () => document.querySelectorAll("[data-curves]").forEach(draw);
drawAll();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
