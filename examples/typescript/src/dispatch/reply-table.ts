// What an error from the server means. The first line that has its code and its status decides.

export type Meaning =
  | "blocked"
  | "conflict"
  | "gone"
  | "rejected"
  | "restored"
  | "other_server"
  | "upgrade_required"
  | "all_wait"
  | "row_waits"
  | "recheck_owner"
  | "recheck_owner_or_row_waits";

interface Line {
  /** `?` stands for one character. */
  readonly codes?: readonly string[];
  readonly statuses?: readonly number[];
  readonly means: Meaning;
}

const TABLE: readonly Line[] = [
  { statuses: [401], means: "recheck_owner" },
  { codes: ["28???", "PT401"], means: "recheck_owner" },
  { codes: ["42501"], means: "blocked" },
  { codes: ["LG409"], means: "conflict" },
  { codes: ["LG404"], means: "gone" },
  { codes: ["LG410"], means: "restored" },
  { codes: ["LG412"], means: "other_server" },
  { codes: ["LG001", "LG422", "22???", "23???", "PGRST102"], means: "rejected" },
  { codes: ["LG426", "PGRST202", "42883"], means: "upgrade_required" },
  { statuses: [413], means: "rejected" },
  { codes: ["PT402", "PT429", "PT503", "PGRST00?"], means: "all_wait" },
  { codes: ["08???", "25???", "40???", "53???", "55???", "57P??", "58???"], means: "all_wait" },
  { codes: ["42P01", "42P05"], means: "all_wait" },
  { statuses: [402, 429, 503, 301, 302, 303, 307, 308, 511], means: "all_wait" },
  { statuses: [403], means: "recheck_owner_or_row_waits" },
];

function fits(pattern: string, code: string): boolean {
  return pattern.length === code.length && [...pattern].every((c, i) => c === "?" || c === code[i]);
}

export function meaningOf({ code = "", status = 0 }: { code?: string; status?: number }): Meaning {
  const line = TABLE.find(
    ({ codes, statuses }) =>
      (codes?.some((pattern) => fits(pattern, code)) ?? true) &&
      (statuses?.includes(status) ?? true),
  );
  return line?.means ?? "row_waits";
}
