// Days and instants.

import type { Field } from "./field.js";

const INSTANT =
  /^(.{10})[Tt ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d+))?([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** Tests that a day exists. Date turns 30 February into March, so it must come back unchanged. */
function isRealDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

export function day(field: Field): string {
  const { value } = field;
  if (typeof value === "string" && isRealDay(value) && !value.startsWith("0000")) return value;
  return field.breaks("CONTRACT", "must be a real day, as YYYY-MM-DD");
}

export function instant(field: Field): string {
  const match = typeof field.value === "string" ? INSTANT.exec(field.value) : null;
  const [, date = "", time = "", fraction = "", zone = ""] = match ?? [];
  if (!isRealDay(date)) field.breaks("CONTRACT", "must be an RFC 3339 instant");
  const milliseconds = fraction.slice(0, 3).padEnd(3, "0");
  const moment = new Date(`${date}T${time}.${milliseconds}${zone.toUpperCase()}`);
  return inUtc(moment) ?? field.breaks("CONTRACT", "must fall in the years 0001 to 9999 in UTC");
}

export function inUtc(moment: Date): string | undefined {
  const year = moment.getUTCFullYear();
  return year >= 1 && year <= 9999 ? moment.toISOString() : undefined;
}
