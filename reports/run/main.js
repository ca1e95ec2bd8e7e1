// The run report: its heading, and the order of its sections.

const { explain, totals } = report;
const { run } = explain;
const runEnd = run.started_at + run.duration_ms;
const runName = run.name || run.workload;

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const partLabel = (part) => capital(explain.parts.find((one) => one.part === part).label);

function partsBar() {
  const parts = explain.parts.filter((part) => part.duration_ms > 0);
  return parts.length > 0 && stack(
    html("div", { class: "parts", "aria-hidden": "true" },
      parts.map((part) => html("span", { class: `part-${part.part}`, style: `flex:${part.duration_ms}` }))),
    legend(parts.map((part) => [`part-${part.part}`, `${capital(part.label)} `, html("b", null, duration(part.duration_ms)),
      ` ${percent(part.duration_ms, run.duration_ms)}`])));
}

/** What must not wait below the fold: the error that ended the run, and harm to data. */
function alarms() {
  const fatal = explain.errors.find((error) => error.fatal);
  const harms = report.findings.filter((finding) => finding.severity === "error" && finding.target && !finding.waiver);
  return [
    fatal && notice("error", toned("error", "root error: "), link("errors", clipped(fatal.headline, 300))),
    harms.slice(0, 3).map((finding) => notice("error", toned("error", `${finding.rule}: `), link(findingId(finding), finding.message))),
  ];
}

function runHeader() {
  const bytes = (value) => value > 0 && size(value);
  return [
    html("div", { class: "title" }, html("h1", null, runName),
      pill(run.outcome, run.outcome === "unknown" ? "outcome unknown" : run.outcome),
      run.log_state !== "complete" && pill("incomplete", `log ${run.log_state.replace("_", " ")}`)),
    meta(run.app_id, moment(run.started_at), run.spark_version && `Spark ${run.spark_version}`, totals.master, totals.user,
      totals.queue && `queue ${totals.queue}`),
    html("div", { class: "card stack summary" },
      alarms(),
      html("p", { class: "verdict" }, explain.verdict),
      explain.caveats.map((caveat) => notice("warning", caveat)),
      partsBar(),
      tiles([
        ["Duration", duration(run.duration_ms), joined(", ", counted(run.jobs, "job"), counted(run.stages, "stage"))],
        ["Core time", totals.core_ms > 0 && duration(totals.core_ms), `${percent(Math.min(totals.used_core_ms, totals.core_ms), totals.core_ms)} used by tasks`],
        ["Peak cores", run.peak_cores > 0 && count(run.peak_cores), counted(run.executors, "executor")],
        ["Tasks", count(run.tasks), totals.tasks_failed > 0 && `${count(totals.tasks_failed)} failed`],
        ["Read", bytes(totals.input_bytes)],
        ["Shuffled", bytes(totals.shuffle_write_bytes), totals.disk_spill_bytes > 0 && `${size(totals.disk_spill_bytes)} spilled`],
        ["Written", bytes(totals.output_bytes)],
      ])),
  ];
}

function main() {
  showPage(runName, runHeader(), [errorsSection(), findingsSection(), usualSection(), timelineSection(), stagesSection(),
    planSection(), writesSection(), whatIfSection(), settingsSection()]);
}
