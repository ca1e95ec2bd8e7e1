// What needs action: harm to data, findings, regressions and failures.

const DAMAGE_UNFOLDED = 4;

const jobColumn = textColumn("Job", (row) => [row.workload, small(row.owner)], (row) => row.workload);
const nextStep = (command, ...runIds) => code(`sparkwright ${command} --db STORE ${runIds.join(" ")}`);

function damageCard(row) {
  const extent = joined(", ", row.partitions_lost > 0 && `${counted(row.partitions_lost, "partition")} lost`,
    !row.partitions_lost && row.rows_lost > 0 && `${counted(row.rows_lost, "row")} lost`,
    row.duplicate_rows > 0 && `${counted(row.duplicate_rows, "row")} doubled`);
  return findingCard(
    { severity: row.made_good ? "note" : row.severity, badge: row.made_good ? `${row.harm}, since made good` : row.harm, rule: row.rule,
      message: row.target, aside: extent && toned(row.made_good ? "note" : row.severity, extent) },
    html("p", { class: "text" }, row.message),
    meta(row.workload, row.owner, row.app_id, row.time, row.writes > 1 && `the worst of ${count(row.writes)} such writes`),
    findingFacts(row));
}

function damageSection() {
  const cards = report.damage.map(damageCard);
  const rest = cards.slice(DAMAGE_UNFOLDED);
  return section("damage", "Data", "Data lost or doubled",
    joined(" ", `${counted(summary.writes, "write")} seen, ${count(summary.writes - summary.writes_unjudged)} judged.`,
      summary.targets_listed > summary.targets_harmed && "A target at risk had a harmful write, but no history shows the harm."),
    cards.length ? cards.slice(0, DAMAGE_UNFOLDED) : empty("No write that was judged lost or doubled data."),
    rest.length > 0 && folded(`${count(rest.length)} more`, rest));
}

function findingsTable(title, status, remark) {
  const rows = report.findings.filter((row) => row.status === status);
  const total = summary[`findings_${status}`];
  const gone = status === "fixed" || status === "unconfirmed";
  return total > 0 && card(
    html("div", { class: "title" }, html("h3", null, `${title}: ${count(total)}`), meta(remark, leftOut(rows, total, "worst"))),
    table(`${title} findings`, rows, [
      tightColumn("Rule", (row) => row.rule, (row) => row.rule),
      tightColumn("Severity", (row) => pill(gone ? "gone" : row.severity, row.severity)),
      jobColumn,
      wideColumn(gone ? "What it was" : "What happened", (row) => row.message),
      numberColumn("Runs", (row) => (gone ? row.runs_before : row.runs)),
      optionalColumn(rows, "Wins", (row) => row.recoverable_ms, duration),
    ], {
      limit: status === "new" ? 10 : 5,
      detail: (row) => stack(meta(row.app_id, row.time, row.target), findingFacts(row), nextStep("report", "-o run.html --run", row.run_id)),
    }));
}

function findingsSection() {
  return section("findings", "Findings", "Findings",
    summary.runs_before + summary.findings_lasting > 0 ? `Against ${earlier}. Open one for its fix.` : `There were no runs ${earlier}, so all are new. Open one for its fix.`,
    !report.findings.length && empty("No rule found anything."),
    findingsTable("New", "new"),
    findingsTable("Lasting", "lasting"),
    findingsTable("Fixed", "fixed", "The job ran well without them"),
    findingsTable("Unconfirmed", "unconfirmed", "No good run or write shows them gone, or their damage is not made good"));
}

/** A job's latest durations; those of the period are orange. */
function historyBars({ history, usual_ms: usual, workload }) {
  const [width, height] = [180, 30];
  const y = linear(0, greatest(history, ([, ms]) => ms), height, 0);
  const step = Math.min(12, width / history.length);
  return svg("svg", { width, height, role: "img", "aria-label": `The latest ${history.length} runs of ${workload}` },
    history.map(([at, ms], index) =>
      box(`mark ${at >= period.started_at ? "orange" : "pale"}`, index * step, y(ms), step * 0.75, height - y(ms))),
    box("mark ink", 0, y(usual), step * history.length, 0.75));
}

function regressionsSection() {
  const rows = report.regressions;
  return rows.length > 0 && section("regressions", "Slower", "Jobs that got slower",
    "Each job's median run against the median of its earlier ones. The likely cause comes from comparing those two runs.",
    card(table("Regressions", rows, [
      jobColumn,
      tightColumn("Latest runs", historyBars),
      numberColumn("Usual", (row) => row.usual_ms, duration),
      numberColumn("Now", (row) => row.duration_ms, duration),
      numberColumn("Change", (row) => row.change, (_, row) => toned("warning", change(row.duration_ms, row.usual_ms))),
      wideColumn("Likely cause", (row) => row.likely_cause),
    ], { detail: (row) => nextStep("compare", row.usual_run_id, row.run_id) })));
}

function failuresSection() {
  const rows = report.failures;
  return rows.length > 0 && section("failures", "Failures", "Failures", null,
    card(table("Failures", rows, [
      jobColumn,
      numberColumn("Failed", (row) => row.failed_runs, (failed, row) => `${count(failed)} of ${count(row.runs)}`),
      numberColumn("Core-hours", (row) => row.core_hours, amount),
      wideColumn("Latest error", (row) => [row.latest_error, small(joined(" · ", row.app_id, row.time))]),
    ], { detail: (row) => nextStep("explain", "--run", row.run_id) })));
}
