// The run on one time axis: cores in use, stages, and executors.

const GUTTER = 78;
const MOST_STAGE_ROWS = 40;

/** Gives each stage the first row that is free, so that stages which ran together stand apart. */
function packStages(stages) {
  const rowEnds = [];
  return [...stages].sort((a, b) => a.started_at - b.started_at).map((stage) => {
    let row = rowEnds.findIndex((end) => end <= stage.started_at);
    if (row < 0) row = rowEnds.length < MOST_STAGE_ROWS ? rowEnds.length : rowEnds.indexOf(Math.min(...rowEnds));
    rowEnds[row] = stageEnd(stage);
    return { stage, row };
  });
}

/** The outline of values that each hold for an equal part of the run. */
function stepPoints(values, view, y) {
  const step = run.duration_ms / values.length;
  return values.flatMap((value, index) => {
    const from = run.started_at + index * step;
    return view.holds(from, from + step) ? [[view.x(from), y(value)], [view.x(from + step), y(value)]] : [];
  });
}

function coreBand(view, top) {
  const { running, slots } = report.activity;
  // A slot's next task starts before the driver has heard of the last one's end, so the count can pass the slots.
  const most = greatest(slots, Number) || greatest(running ?? [], Number);
  const ticks = [0, Math.ceil(most) || 1];
  const base = top + 84;
  const scale = linear(0, ticks[1], base, top);
  const y = (tasks) => scale(Math.min(tasks, ticks[1]));
  const marks = [
    label(0, top + 46, "Tasks", "start", "strong"),
    valueAxis(ticks, y, GUTTER, view.width, compact),
    running && polyline("mark blue", [[GUTTER, base], ...stepPoints(running, view, y), [view.width, base]]),
    polyline("stroke thin ink", stepPoints(slots, view, y)),
  ];
  return { marks, bottom: base };
}

function stageColour(stage) {
  if (stage.outcome === "failed") return "red";
  if (findingsOfStage(stage).length) return "orange";
  return stage.path_ms > 0 ? "blue" : "pale";
}

function stageBand(view, top, packed) {
  const rows = greatest(packed, ({ row }) => row) + 1;
  const height = Math.max(6, Math.min(24, Math.floor(200 / rows)));
  const bars = packed.filter(({ stage }) => view.holds(stage.started_at, stageEnd(stage))).map(({ stage, row }) => {
    const [x, y] = [view.x(stage.started_at), top + row * height];
    const width = Math.max(view.x(stageEnd(stage)) - x - 1, 1.5);
    const text = [`${stageName(stage)} · ${duration(stage.duration_ms)}`, stageName(stage), `${stage.stage_id}`]
      .find((candidate) => candidate.length * 6.6 + 8 < width);
    const lines = [
      `${stageName(stage)}${stage.outcome === "failed" ? ", failed" : ""}`,
      stage.work,
      `${duration(stage.duration_ms)}, ${counted(stage.tasks, "task")}`,
      findingsOfStage(stage).map((finding) => finding.rule).join(", "),
    ];
    return svg("g", { class: stageColour(stage), ...described(lines, () => showStage(stage)) },
      box("mark", x, y, width, height - 2, { rx: 2 }),
      text && height >= 15 && label(x + 5, y + height / 2 + 3, text, "start", "on-mark"));
  });
  return { marks: [label(0, top + 14, "Stages", "start", "strong"), bars], bottom: top + Math.max(rows * height, 20) };
}

/** One path for each shade, since an element for each cell would make large runs slow to open. */
function executorLoad(executor, view, y, height) {
  const shades = new Map();
  const step = run.duration_ms / executor.load.length;
  executor.load.forEach((load, index) => {
    const from = run.started_at + index * step;
    if (!load || !view.holds(from, from + step)) return;
    const shade = Math.ceil(Math.min(load, 100) / 25);
    shades.set(shade, `${shades.get(shade) ?? ""}M${view.x(from)} ${y}H${view.x(from + step)}v${height}H${view.x(from)}z`);
  });
  return [...shades].map(([shade, d]) => svg("path", { class: "mark blue", d, opacity: shade / 4 }));
}

function executorBand(view, top) {
  const { executors } = report;
  const height = Math.max(2, Math.min(16, Math.floor(280 / executors.length)));
  const thickness = height > 3 ? height - 1 : height;
  const lanes = executors.map((executor, index) => {
    const [from, to] = [executor.added_at ?? run.started_at, executor.removed_at ?? runEnd];
    const y = top + 20 + index * height;
    const lines = [
      joined(" on ", `Executor ${executor.executor_id}`, executor.host),
      joined(", ", counted(executor.cores, "core"), counted(executor.tasks, "task"),
        executor.tasks_failed && `${count(executor.tasks_failed)} failed`, `${duration(executor.task_ms ?? 0)} of task time`),
      executor.removed_reason && `Removed: ${executor.removed_reason}`,
    ];
    return [
      height >= 12 && label(GUTTER - 8, y + height - 4, clipped(executor.executor_id, 10), "end"),
      view.holds(from, to) && svg("g", described(lines),
        box("track", view.x(from), y, view.x(to) - view.x(from), thickness),
        executor.load && executorLoad(executor, view, y, thickness),
        executor.tasks_failed > 0 && executor.removed_at != null && view.holds(to, to) &&
          box("mark red", view.x(to) - 2, y, 4, thickness)),
    ];
  });
  return { marks: [label(0, top + 12, "Executors", "start", "strong"), lanes], bottom: top + 20 + executors.length * height };
}

function timeAxis(view, bottom) {
  const step = timeStep(((view.to - view.from) * 110) / (view.width - GUTTER));
  const marks = [];
  for (let ms = Math.ceil((view.from - run.started_at) / step) * step; run.started_at + ms <= view.to; ms += step) {
    const x = view.x(run.started_at + ms);
    marks.push(svg("line", { class: "grid", x1: x, x2: x, y1: 18, y2: bottom }));
    if (x < view.width - 24) marks.push(label(x, 11, ms ? offsetText(ms, step) : "0", "middle"));
  }
  return marks;
}

/** A tick keeps the digits that tell it from the next, which `duration` would round away. */
function offsetText(ms, step) {
  if (step >= 60000 || (step >= 1000 && ms < 3600000)) return duration(ms);
  return `${ms / 1000} s`;
}

function pauseBands(view, bottom) {
  return report.pauses.filter((pause) => view.holds(pause.started_at, pause.started_at + pause.duration_ms)).map((pause) => {
    const x = view.x(pause.started_at);
    const width = view.x(pause.started_at + pause.duration_ms) - x;
    const text = joined(" · ", partLabel(pause.part), pause.part !== "startup" && duration(pause.duration_ms));
    return svg("g", { class: `part-${pause.part}` },
      box("wash", x, 18, width, bottom - 18),
      box("mark", x, 18, width, 3),
      text.length * 6 + 10 < width && label(x + 6, 34, text));
  });
}

function timelineChart() {
  const packed = packStages(report.stages.filter((stage) => stage.started_at != null));
  let [from, to] = [run.started_at, runEnd];
  const element = chart((width) => {
    const scale = linear(from, to, GUTTER, width);
    const x = (at) => Math.round(10 * Math.max(GUTTER, Math.min(width, scale(at)))) / 10;
    const view = { from, to, width, x, holds: (start, end) => end >= from && start <= to };
    const cores = coreBand(view, 42);
    const stages = stageBand(view, cores.bottom + 18, packed);
    const executors = report.executors.length ? executorBand(view, stages.bottom + 8) : { bottom: stages.bottom };
    const bottom = executors.bottom + 4;
    return drawing("Timeline", width, bottom,
      pauseBands(view, bottom), timeAxis(view, bottom), cores.marks, stages.marks, executors.marks);
  });
  /** Shows the part from `start` to `end`, given as shares of what is shown now. */
  element.zoom = (start, end) => {
    const span = Math.min(run.duration_ms, Math.max(10, (to - from) * (end - start)));
    from = Math.max(run.started_at, Math.min(runEnd - span, from + (to - from) * start));
    to = from + span;
    element.redraw();
  };
  return element;
}

function zoomOnDrag(element) {
  const share = (event) => (event.clientX - element.getBoundingClientRect().left - GUTTER) / (element.clientWidth - GUTTER);
  const selection = box("wash ink", 0, 18, 0, 0, { height: "100%", "pointer-events": "none" });
  let start = null;
  element.addEventListener("mousedown", (event) => (start = share(event)));
  element.addEventListener("mousemove", (event) => {
    if (start == null) return;
    const room = element.clientWidth - GUTTER;
    element.firstChild.append(fill(selection,
      { x: GUTTER + room * Math.min(start, share(event)), width: room * Math.abs(share(event) - start) }, []));
  });
  addEventListener("mouseup", (event) => {
    if (start != null && Math.abs(share(event) - start) > 0.01)
      element.zoom(Math.min(start, share(event)), Math.max(start, share(event)));
    start = null;
    selection.remove();
  });
}

function timelineSection() {
  if (!report.stages.length || !(run.duration_ms > 0)) return null;
  const element = timelineChart();
  element.classList.add("timeline");
  zoomOnDrag(element);
  const button = (text, start, end) => html("button", { click: () => element.zoom(start, end) }, text);
  const colours = new Set(report.stages.map(stageColour));
  const lede = joined(" ",
    report.pauses.length > 0 && "Shaded are the stretches of a second or more in which no stage ran.",
    "An executor is stronger in colour where it is busier. Drag across to zoom.",
    report.totals.tasks_pruned && "This run's tasks were pruned, so the load of the cluster is not drawn.",
    report.stages.length < totals.stages && `Only ${count(report.stages.length)} of ${counted(totals.stages, "stage")} are drawn.`,
    leftOut(report.executors, report.totals.executors, "executors that failed or worked most"));
  return section("timeline", "Timeline", "Timeline", lede, card(
    element,
    html("div", { class: "title" },
      legend([
        ["ink", "Task slots"],
        ["blue", "Tasks running; stage on the critical path"],
        colours.has("pale") && ["pale", "Other stage"],
        colours.has("orange") && ["orange", "Stage with a finding"],
        colours.has("red") && ["red", "Failed"],
      ]),
      html("div", { class: "controls aside" },
        button("Zoom in", 0.25, 0.75), button("Zoom out", -0.5, 1.5), button("Earlier", -0.5, 0.5),
        button("Later", 0.5, 1.5), button("Whole run", -1e12, 1e12)))));
}
