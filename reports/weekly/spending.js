// Who uses and wastes core-hours, and where small files pile up.

function spendingTable(label, rows, nameColumn, limit) {
  const most = greatest(rows, (row) => row.core_hours);
  return table(label, rows, [
    nameColumn,
    numberColumn("Runs", (row) => row.runs),
    { title: "Used and wasted", class: "bars",
      cell: (row) => meter(most, ["blue", row.core_hours - row.wasted_core_hours], ["amber", row.wasted_core_hours]) },
    numberColumn("Core-hours", (row) => row.core_hours, amount),
    summary.runs_before > 0 && numberColumn("Change", (row) => row.core_hours - (row.core_hours_before ?? 0),
      (_, row) => (row.core_hours_before == null ? "new" : change(row.core_hours, row.core_hours_before))),
    numberColumn("Wasted", (row) => row.wasted_core_hours, amount),
    priced && numberColumn("Cost", (row) => row.cost, money),
  ], { limit });
}

function wastersCard() {
  const rows = report.wasters;
  return rows.length > 0 && card(html("h3", null, "Largest wasters"), table("Largest wasters", rows, [
    jobColumn,
    { title: "Wasted", class: "bars", cell: (row) => meter(rows[0].wasted_core_hours, ["amber", row.wasted_core_hours]) },
    numberColumn("Core-hours", (row) => row.wasted_core_hours, amount),
    numberColumn("Of its use", (row) => row.wasted_core_hours / row.core_hours, (share) => percent(share, 1)),
    priced && numberColumn("Cost", (row) => row.wasted_cost, money),
  ], { limit: 5 }));
}

function rollupCard(name, rows) {
  const key = name.toLowerCase();
  return rows.some((row) => row[key] != null) && card(html("h3", null, `By ${key}`),
    spendingTable(`By ${key}`, rows, textColumn(name, (row) => row[key] ?? "(none)"), 8));
}

function spendingSection() {
  const jobs = spendingTable("Largest users", report.workloads, jobColumn, 10);
  const lede = joined(" ", "Executors' cores times their lifetimes. Wasted are idle cores, failed and killed tasks, and all of a failed run.",
    priced && `A core-hour costs ${joined(" ", String(period.price_per_core_hour), period.currency)}.`);
  return section("spending", priced ? "Cost" : "Core-hours", priced ? "Core-hours and cost" : "Core-hours", lede,
    card(
      html("div", { class: "title" }, html("h3", null, "Largest users"), meta(leftOut(report.workloads, summary.workloads, "largest")),
        html("div", { class: "aside" }, searchBox("Find a job or owner", jobs, (row) => joined(" ", row.workload, row.owner, row.queue)))),
      jobs),
    wastersCard(), rollupCard("Owner", report.owners), rollupCard("Queue", report.queues));
}

function smallFilesSection() {
  const rows = report.small_files;
  return rows.length > 0 && section("small-files", "Small files", "Small-file growth",
    "Targets that gained files from writes whose files average under 16 MiB.",
    card(table("Small-file growth", rows, [
      textColumn("Target", (row) => [row.target, small(row.workload)], (row) => row.target),
      { title: "Growth", class: "bars", cell: (row) => meter(rows[0].files_added, ["violet", row.files_added]) },
      numberColumn("Files added", (row) => row.files_added),
      summary.runs_before > 0 && numberColumn(period.week ? "Week before" : "Period before", (row) => row.files_added_before),
      numberColumn("Holds at least", (row) => row.files_held),
      numberColumn("Average size", (row) => row.average_bytes, size),
    ], { limit: 8 })));
}
