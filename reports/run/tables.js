// The run's writes, each with its target before and after, and the settings in effect.

/** A state that may also hold data from before the first log is a lower bound. */
function targetState(write, when) {
  const [partitions, rows, files] = ["partitions", "rows", "files"].map((name) => write[`${name}_${when}`]);
  const complete = write[`complete_${when}`];
  if (!partitions && !rows && !files) return html("span", { class: "muted" }, complete && rows === 0 ? "empty" : "not in the logs");
  const [first, ...rest] = [counted(partitions, "partition"), counted(rows, "row"), counted(files, "file")].filter(Boolean);
  return [complete ? first : `at least ${first}`, small(rest.join(", "))];
}

function writeHarm(write) {
  const findings = report.findings.filter((finding) => finding.write_id === write.write_id && !finding.waiver);
  return [
    write.outcome !== "succeeded" && [pill(write.outcome), " "],
    findings.map((finding) => [html("a", { href: `#${findingId(finding)}` }, pill(finding.severity, finding.rule)), " "]),
  ];
}

function writesSection() {
  const { writes } = report;
  if (!writes.length) return null;
  const mode = (write) => joined(" ", write.mode === "overwrite" && write.overwrite_mode, write.mode);
  const lede = joined(" ", "What each target held before and after, as far as the logs that were read show it.",
    leftOut(writes, totals.writes, "writes that have a finding or came first"));
  return section("writes", "Writes", "Writes", lede, card(table("Writes", writes, [
    wideColumn("Target", (write) => [write.target ?? "not named in the log", " ", writeHarm(write), small(joined(" · ", write.scope, write.call_site))]),
    tightColumn("Mode", (write) => [mode(write), small(clipped(write.format, 24))], mode),
    tightColumn("Before", (write) => targetState(write, "before")),
    tightColumn("Wrote", (write) => [counted(write.rows, "row"), small(joined(", ", counted(write.files, "file"), size(write.bytes)))],
      (write) => write.rows),
    tightColumn("After", (write) => targetState(write, "after")),
  ])));
}

function settingsSection() {
  const { settings } = report;
  if (!settings.length) return null;
  const list = table("Settings", settings, [
    textColumn("Setting", (one) => code(one.key), (one) => one.key),
    wideColumn("Value", (one) => code(one.value)),
    settings.some((one) => one.queries) &&
      tightColumn("Set by", (one) => (one.queries ? ["the session", small(`for ${counted(one.queries, "query", "queries")}`)] : "")),
  ], { limit: 12 });
  return section("settings", "Settings", "Effective settings",
    "What the run was started with, and what its session changed. Anything else had Spark's default. Secrets are redacted.",
    card(searchBox("Find a setting", list, (one) => `${one.key} ${one.value}`), list));
}
