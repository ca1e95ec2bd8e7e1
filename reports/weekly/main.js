// The weekly report: its heading, its charts, and the order of its sections.

const { period, summary } = report;
const periodName = period.week ? `Week ${period.week}` : `${period.first_day} to ${period.last_day}`;
const earlier = period.week ? "the week before" : "the period before";
const priced = period.price_per_core_hour != null;
const money = known((value) => joined(" ", amount(value), period.currency));
const against = (now, before) => before > 0 && `${change(now, before)} on ${earlier}`;

function weeklyHeader() {
  const coverage = `${counted(summary.logs_read, "log")} read, ${count(summary.logs_skipped)} skipped, ${count(summary.logs_incomplete)} incomplete`;
  return [
    html("div", { class: "title" }, html("h1", null, periodName)),
    meta(`${period.start} to ${period.end}`, period.time_zone !== "UTC" && period.time_zone,
      report.unread.length ? link("logs", coverage) : coverage),
    html("div", { class: "card stack summary" },
      html("p", { class: "verdict" }, summary.verdict),
      tiles([
        ["Runs", count(summary.runs), `of ${counted(summary.workloads, "job")}`],
        ["Failed", count(summary.failed_runs), summary.runs_before > 0 && `${count(summary.failed_runs_before)} ${earlier}`],
        ["New findings", count(summary.findings_new), `${count(summary.findings_lasting)} lasting, ${count(summary.findings_fixed)} fixed`],
        ["Core-hours", amount(summary.core_hours), against(summary.core_hours, summary.core_hours_before)],
        ["Wasted", percent(summary.wasted_core_hours, summary.core_hours), `${amount(summary.wasted_core_hours)} core-hours`],
        ["Cost", money(summary.cost), `${money(summary.wasted_cost)} wasted`],
      ])),
  ];
}

function trendSection() {
  const weeks = report.trend;
  if (weeks.length < 2) return null;
  const axis = { name: (row) => `${row.week}, from ${row.first_day}`, tick: (row) => row.week.slice(5) };
  const series = (colour, name, value) => ({ colour, name, value });
  return section("trend", "Trends", "Trends", `The last ${count(weeks.length)} weeks.`, html("div", { class: "columns" },
    columnChart("Core-hours", weeks, [series("blue", "Used", (row) => row.core_hours - row.wasted_core_hours),
      series("amber", "Wasted", (row) => row.wasted_core_hours)], { ...axis, format: amount, whole: false }),
    columnChart("Runs", weeks, [series("blue", "Did not fail", (row) => row.runs - row.failed_runs),
      series("red", "Failed", (row) => row.failed_runs)], axis),
    columnChart("Findings", weeks, [series("red", "Errors", (row) => row.errors), series("amber", "Warnings", (row) => row.warnings)], axis),
    columnChart("Small files", weeks, [series("violet", "Added to all targets", (row) => row.small_files_added)], axis)));
}

function logsSection() {
  return report.unread.length > 0 && section("logs", "Logs", "Logs that were skipped or incomplete",
    "A skipped log is missing from this report. An incomplete one counts as far as it could be read.",
    card(table("Logs", report.unread, [
      tightColumn("State", (row) => pill("warning", row.state), (row) => row.state),
      wideColumn("Log", (row) => row.log),
    ])));
}

function main() {
  showPage(periodName, weeklyHeader(), [damageSection(), findingsSection(), regressionsSection(), failuresSection(),
    spendingSection(), smallFilesSection(), trendSection(), logsSection()]);
}
