// What every chart is made of: scales, axes, tooltips and the keyboard.

const linear = (from, to, start, end) => (value) => start + ((value - from) / (to - from || 1)) * (end - start);

/** Round values from 0 to the first at or above `most`. */
function roundTicks(most, whole = false) {
  const rough = Math.max(most / 4, whole || !most ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  return multiples(power * [1, 2, 5, 10].find((factor) => factor * power >= rough), most);
}

function multiples(step, most) {
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, index) => index * step);
}

/** The first round length of time that is at least `ms`. */
function timeStep(ms) {
  const seconds = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900,
    1800, 3600, 7200, 10800, 21600, 43200].find((step) => step * 1000 >= ms);
  return seconds ? seconds * 1000 : Math.ceil(ms / 864e5) * 864e5;
}

const label = (x, y, text, anchor = "start", kind = null) => svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
const box = (kind, x, y, width, height, more) =>
  svg("rect", { class: kind, x, y, width: Math.max(width, 0), height: Math.max(height, 0), ...more });
const polyline = (kind, points) => svg("polyline", { class: kind, points: points.join(" ") });

const valueAxis = (ticks, y, left, right, format) =>
  ticks.map((tick) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    label(left - 8, y(tick) + 4, tick ? format(tick) : "0", "end"),
  ]);

const legend = (items) =>
  html("ul", { class: "legend" }, items.map((item) => item && html("li", { class: item[0] }, item.slice(1))));

/** A bar in a table's cell, of [colour, value] parts. */
const meter = (most, ...parts) =>
  html("span", { class: "meter", "aria-hidden": "true" },
    parts.map(([colour, value]) => value > 0 && html("span", { class: colour, style: `width:${(100 * value) / most}%` })));

const tooltip = html("div", { class: "tooltip", hidden: "", "aria-hidden": "true" });

function showTooltip(text, x, y) {
  tooltip.textContent = text;
  tooltip.hidden = false;
  tooltip.style.left = "0";
  const { width, height } = tooltip.getBoundingClientRect();
  tooltip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - width - 20))}px`;
  tooltip.style.top = `${y + height + 24 > innerHeight ? y - height - 12 : y + 16}px`;
}

const hideTooltip = () => (tooltip.hidden = true);

/** Attributes of a mark that describes itself to the pointer, the keyboard and a screen reader. */
function described(lines, activate) {
  const text = joined("\n", ...lines);
  return {
    tabindex: -1,
    role: activate ? "button" : "img",
    "aria-label": text,
    pointermove: (event) => showTooltip(text, event.clientX, event.clientY),
    pointerleave: hideTooltip,
    blur: hideTooltip,
    focus: (event) => {
      const { left, bottom } = event.target.getBoundingClientRect();
      showTooltip(text, left, bottom - 8);
    },
    click: activate,
    keydown: (event) => {
      if (!activate || (event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      activate();
    },
  };
}

/** A drawing is one stop for the Tab key, and the arrow keys move between its marks. */
function drawing(name, width, height, ...children) {
  const element = svg("svg", { viewBox: `0 0 ${width} ${height}`, width, height, role: "group", "aria-label": name }, children);
  const marks = [...element.querySelectorAll("[tabindex]")];
  marks[0]?.setAttribute("tabindex", 0);
  // On the wrapper, because a key listener would make the <svg> a stop of its own in some browsers.
  element.move = (event) => {
    const at = marks.indexOf(event.target);
    const to = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: marks.length - 1 }[event.key];
    if (at < 0 || !marks[to]) return;
    event.preventDefault();
    marks[at].setAttribute("tabindex", -1);
    marks[to].setAttribute("tabindex", 0);
    marks[to].focus();
  };
  return element;
}

const moveInDrawing = (event) => event.target.ownerSVGElement?.move(event);

/** Calls `draw(width)` for a drawing whenever the room for it changes, and on `redraw()`. */
function chart(draw) {
  const element = html("div", { class: "chart", keydown: moveInDrawing });
  let width = 0;
  element.redraw = () => setChildren(element, draw(width));
  element.fit = () => {
    if (!element.clientWidth || element.clientWidth === width) return;
    width = element.clientWidth;
    element.redraw();
  };
  new ResizeObserver(() => requestAnimationFrame(element.fit)).observe(element);
  return element;
}

/** Stacked columns. Each of `series` is {colour, name, value(row)}. */
function columnChart(title, rows, series, { name, tick, format = count, whole = true }) {
  const draw = (width) => {
    const ticks = roundTicks(greatest(rows, (row) => sum(series, ({ value }) => value(row))), whole);
    const [left, base] = [42, 128];
    const y = linear(0, ticks.at(-1), base, 8);
    const step = (width - left) / rows.length;
    const every = Math.ceil(34 / step);
    const columns = rows.map((row, index) => {
      const x = left + index * step;
      let total = 0;
      return svg("g", described([name(row), ...series.map((one) => `${one.name}: ${format(one.value(row))}`)]),
        box("target", x, 8, step, base - 8),
        series.map(({ colour, value }) => {
          const from = y(total);
          total += value(row) ?? 0;
          const bar = Math.min(step * 0.7, 40);
          return box(`mark ${colour}`, x + (step - bar) / 2, y(total), bar, from - y(total));
        }),
        (rows.length - 1 - index) % every === 0 &&
          label(x + step / 2, base + 16, tick(row), "middle", index === rows.length - 1 && "strong"));
    });
    return drawing(title, width, base + 22, valueAxis(ticks, y, left, width, compact), columns);
  };
  return html("figure", { class: "card stack" },
    html("h3", null, title), chart(draw), legend(series.map((one) => [one.colour, one.name])));
}
