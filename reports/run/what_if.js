// The simulation's answers: the run at other sizes of cluster, and with each cause removed.

function whatIfCurve(title, sizes, unit, value, colour) {
  const draw = (width) => {
    const most = greatest(sizes, value);
    const ticks = multiples(timeStep(most / 4), most);
    const [left, base] = [74, 160];
    const x = linear(Math.log(sizes[0].count), Math.log(sizes.at(-1).count), left + 20, width - 30);
    const y = linear(0, ticks.at(-1), base, 22);
    const at = (one) => [x(Math.log(one.count)), y(value(one))];
    const points = sizes.map((one) => {
      const [cx, cy] = at(one);
      const lines = [`${count(one.count)} ${unit}${one.current ? ", as it ran" : ""}`,
        `${duration(one.duration_ms)} to finish`, `${duration(one.core_ms)} of core time`];
      return svg("g", described(lines),
        svg("circle", { class: "target", cx, cy, r: 14 }),
        svg("circle", { class: `mark ${one.current ? "orange" : colour}`, cx, cy, r: one.current ? 6 : 3.5 }),
        one.current && label(cx, cy - 12, "as it ran", "middle", "strong"),
        label(cx, base + 17, count(one.count), "middle", one.current && "strong"));
    });
    return drawing(title, width, base + 36,
      valueAxis(ticks, y, left, width, duration),
      polyline(`stroke ${colour}`, sizes.map(at)), points, label((left + width) / 2, base + 34, unit, "middle"));
  };
  return html("figure", { class: "card stack" }, html("h3", null, title), chart(draw));
}

function withoutCauses({ without, without_all: all, simulated_ms: simulated, core_ms: coreMs }) {
  if (!without?.length) return null;
  const rows = [
    { name: "As it ran", duration_ms: simulated, core_ms: coreMs },
    ...without.map((one) => ({ ...one, name: ["Without ", code(one.rule)] })),
    without.length > 1 && all && { ...all, name: "Without all of these" },
  ].filter(Boolean);
  const longest = greatest(rows, (row) => row.duration_ms);
  return card(table("The run with each cause removed", rows, [
    textColumn("Simulated run", (row) => row.name, null),
    wideColumn("Length", (row) => meter(longest, [row === rows[0] ? "grey" : "blue", row.duration_ms])),
    numberColumn("Time", (row) => row.duration_ms, duration),
    numberColumn("Wins", (row) => simulated - row.duration_ms, (ms) => ms > 0 && toned("good", duration(ms))),
    numberColumn("Core time", (row) => row.core_ms, duration),
  ], { limit: 30 }));
}

function whatIfSection() {
  const model = report.explain.what_if;
  if (!model) return null;
  const { sizes, unit } = model;
  const lede = "The run's tasks, replayed through a model of Spark's scheduler. " +
    `On the run as it was, the model is off by ${Math.abs(100 * model.model_error).toFixed(1)}%.`;
  return section("what-if", "What if", "What if", lede,
    sizes.length > 1 && html("div", { class: "columns" },
      whatIfCurve("Time to finish", sizes, unit, (one) => one.duration_ms, "blue"),
      whatIfCurve("Core time paid for", sizes, unit, (one) => one.core_ms, "teal")),
    withoutCauses(model));
}
