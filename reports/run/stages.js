// The stages, each with the distribution of its tasks' durations on a logarithmic axis.

const DURATION_TICKS = [[1, "1 ms"], [10, "10 ms"], [100, "100 ms"], [1e3, "1 s"], [1e4, "10 s"], [6e4, "1 min"],
  [6e5, "10 min"], [36e5, "1 h"], [36e6, "10 h"]];

const FEWEST_BINS = 21;

const stageName = (stage) => `Stage ${stage.stage_id}${stage.stage_attempt ? `.${stage.stage_attempt}` : ""}`;
const stageEnd = (stage) => stage.started_at + stage.duration_ms;
const findStage = (id) => report.stages.find((stage) => stage.stage_id === id);

/** The position of a duration among the histograms' bins, and back. */
const binOf = (ms) => Math.log2(ms + 1) * report.bins_per_doubling;
const binStart = (bin) => Math.ceil(2 ** (bin / report.bins_per_doubling) - 1);

function binScale(stages, left, right) {
  const [low, high] = [least(stages, (stage) => stage.duration_min_ms), greatest(stages, (stage) => stage.duration_max_ms)];
  const [lowest, highest] = [Math.floor(binOf(Math.min(low, high))), Math.floor(binOf(high)) + 1];
  const margin = Math.max(1, (FEWEST_BINS - highest + lowest) / 2);
  const [first, last] = [lowest - margin, highest + margin];
  const scale = linear(first, last, left, right);
  scale.ticks = DURATION_TICKS.filter(([ms]) => binOf(ms) >= first && binOf(ms) <= last);
  return scale;
}

/** Heights follow the square root and never vanish, so that one straggler shows beside a thousand others. */
function histogramBars(stage, x, base, height, describe) {
  const { first_bin: first, counts } = stage.histogram;
  const most = greatest(counts, Number);
  return counts.map((tasks, index) => {
    const bin = first + index;
    const bar = Math.max(3, height * Math.sqrt(tasks / most));
    const slow = binStart(bin) > 3 * stage.duration_p50_ms + 100;
    const range = `${duration(binStart(bin))} to ${duration(binStart(bin + 1))}`;
    return tasks > 0 && box(`mark ${slow ? "orange" : "blue"}`, x(bin), base - bar, Math.max(1, x(bin + 1) - x(bin) - 1), bar,
      describe && described([counted(tasks, "task"), range]));
  });
}

/** What is left of a distribution once tasks are pruned: range, quartiles and median. */
function quartileBox(stage, x, middle) {
  const [min, low, median, high, max] = ["min", "p25", "p50", "p75", "max"].map((name) => x(binOf(stage[`duration_${name}_ms`])));
  return [box("mark grey", min, middle - 1, max - min, 2), box("mark pale", low, middle - 6, high - low, 12),
    box("mark blue", median - 1, middle - 8, 3, 16)];
}

function spreadCell(stage, x) {
  if (stage.duration_p50_ms == null) return null;
  const name = `Tasks took ${duration(stage.duration_min_ms)} to ${duration(stage.duration_max_ms)}`;
  return svg("svg", { class: "spread", width: 190, height: 24, role: "img", "aria-label": name },
    x.ticks.map(([ms]) => svg("line", { class: "grid", x1: x(binOf(ms)), x2: x(binOf(ms)), y1: 0, y2: 24 })),
    stage.histogram ? histogramBars(stage, x, 24, 22, false) : quartileBox(stage, x, 12));
}

function spreadHeading(x) {
  const every = x.ticks.length > 4 ? 2 : 1;
  return ["Task durations", svg("svg", { class: "spread", width: 190, height: 14, "aria-hidden": "true" },
    x.ticks.map(([ms, text], index) => index % every === 0 && label(x(binOf(ms)), 12, text, "middle")))];
}

function distributionChart(stage) {
  return chart((width) => {
    const x = binScale([stage], 24, width - 24);
    const ends = new Set([stage.duration_min_ms, stage.duration_max_ms]);
    const median = x(binOf(stage.duration_p50_ms));
    return drawing(`Task durations of ${stageName(stage)}`, width, 160,
      svg("line", { class: "grid", x1: 0, x2: width, y1: 138, y2: 138 }),
      stage.histogram ? histogramBars(stage, x, 138, 112, true) : quartileBox(stage, x, 90),
      box("mark ink", median, 18, 1, 120),
      label(Math.max(50, median), 12, `median ${duration(stage.duration_p50_ms)}`, "middle", "strong"),
      [...ends].map((ms) => label(x(binOf(ms)), 154, duration(ms), "middle")));
  });
}

function stageDetail(stage) {
  const moved = (bytes, rows) => joined(", ", bytes && size(bytes), rows && counted(rows, "row"));
  const share = (ms) => ms > 0 && `${duration(ms)} (${percent(ms, stage.task_ms)})`;
  return html("div", { class: "columns" },
    stage.duration_p50_ms != null && distributionChart(stage),
    facts([
      ["Error", stage.error],
      ["Findings", findingsOfStage(stage).length && meta(findingsOfStage(stage).map(findingLink))],
      ["Part of", meta(stage.job_id != null && `job ${stage.job_id}`, queryLink(stage.execution_id), stage.call_site)],
      ["Tasks", joined(", ", `${count(stage.tasks_succeeded)} succeeded`, stage.tasks_failed && `${count(stage.tasks_failed)} failed`,
        stage.tasks_killed && `${count(stage.tasks_killed)} killed`)],
      ["Task time", duration(stage.task_ms)],
      ["On the CPU", share(stage.cpu_ms)],
      ["Collecting garbage", share(stage.gc_ms)],
      ["Waiting for shuffle", share(stage.fetch_wait_ms)],
      ["Input", moved(stage.input_bytes, stage.input_records)],
      ["Shuffle read", moved(stage.shuffle_read_bytes, stage.shuffle_read_records)],
      ["Shuffle written", moved(stage.shuffle_write_bytes)],
      ["Output", moved(stage.output_bytes, stage.output_records)],
      ["Read by a task", stage.read_bytes_max > 0 && `median ${size(stage.read_bytes_p50)}, most ${size(stage.read_bytes_max)}`],
      ["Slowest task", stage.slowest_executor_id != null && `${duration(stage.duration_max_ms)} on executor ${stage.slowest_executor_id}`],
    ]));
}

let stageTable = null;
const showStage = (stage) => stageTable.show(stage);

function stagesSection() {
  const { stages } = report;
  if (!stages.length) return null;
  const x = binScale(stages, 0, 190);
  const badges = (stage) => [
    stage.outcome === "failed" && [" ", pill("failed")],
    findingsOfStage(stage).map((finding) => [" ", pill(finding.severity, finding.rule)]),
  ];
  stageTable = table("Stages", stages, [
    tightColumn("Stage", stageName, (stage) => stage.stage_id),
    wideColumn("Work", (stage) => [stage.work, badges(stage), small(stage.call_site !== stage.work && stage.call_site?.replace(/ at .*\//, " at "))]),
    numberColumn("Time", (stage) => stage.duration_ms, duration),
    numberColumn("Tasks", (stage) => stage.tasks, (tasks, stage) => [count(tasks), small(stage.tasks_failed && `${count(stage.tasks_failed)} failed`)]),
    tightColumn(spreadHeading(x), (stage) => spreadCell(stage, x)),
    numberColumn("Median", (stage) => stage.duration_p50_ms, duration),
    numberColumn("Slowest", (stage) => stage.duration_max_ms, duration),
    optionalColumn(stages, "Read", (stage) => stage.input_bytes + stage.shuffle_read_bytes, size),
    optionalColumn(stages, "Written", (stage) => stage.output_bytes + stage.shuffle_write_bytes, size),
    optionalColumn(stages, "Spilled", (stage) => stage.disk_spill_bytes, size),
  ], { detail: stageDetail });
  const lede = joined(" ", "Ordered by their share of the run; open one for its details. Orange tasks took over three times the median.",
    leftOut(stages, report.totals.stages, "stages that matter most"));
  return section("stages", "Stages", "Stages and their tasks", lede, card(stageTable));
}
