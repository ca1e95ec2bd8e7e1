// Figures as the command line prints them. A figure that the log does not give is an empty string.

const known = (format) => (value, ...rest) => (value == null ? "" : format(value, ...rest));
const numberFormat = (options) => known(new Intl.NumberFormat("en-US", options).format);

const count = numberFormat({ maximumFractionDigits: 0 });
const compact = numberFormat({ notation: "compact", maximumSignificantDigits: 3 });
const hundredths = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const amount = known((value) => (value >= 100 || value === 0 ? count(value) : hundredths(value)));
const counted = known((value, one, many = `${one}s`) => `${count(value)} ${value === 1 ? one : many}`);
const times = known((ratio) => `${ratio.toFixed(ratio < 10 ? 1 : 0)}×`);

function percent(part, whole) {
  if (part == null || !whole) return "";
  const points = (100 * part) / whole;
  if (points > 0 && points < 0.05) return "<0.1%";
  return `${Number(points.toFixed(points < 1 ? 1 : 0))}%`;
}

function change(now, before) {
  if (now == null || !before) return "";
  const points = Math.round((100 * (now - before)) / before);
  return points === 0 ? "±0%" : `${points > 0 ? "+" : "−"}${count(Math.abs(points))}%`;
}

const duration = known((ms) => {
  const pair = (total, unit, rest) => `${count(Math.floor(total / 60))} ${unit}${total % 60 ? ` ${total % 60} ${rest}` : ""}`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))} s`;
  if (ms < 59500) return `${Math.round(ms / 1000)} s`;
  if (ms < 3599500) return pair(Math.round(ms / 1000), "min", "s");
  return pair(Math.round(ms / 60000), "h", "min");
});

const size = known((bytes) => {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let unit = 0;
  for (; bytes >= 1023.5 && unit < units.length - 1; unit++) bytes /= 1024;
  return `${Number(bytes.toFixed(bytes < 9.95 ? 1 : 0))} ${units[unit]}`;
});

const moment = known((at) => {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "" : `${date.toISOString().slice(0, 16).replace("T", " ")} UTC`;
});

const clipped = known((text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text));
const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
