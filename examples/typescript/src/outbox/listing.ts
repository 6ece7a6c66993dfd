// The rows as the user sees them.

import type * as C from "../contract.js";
import { isMadeFrom } from "./put-backs.js";
import { contentOf, isDelete, normalForm, type Content, type Save } from "./saves.js";
import {
  isSave,
  type Parking,
  type RecordName,
  type Row,
  type State,
  type UnreadableRow,
} from "./state.js";

export type Choice = "retry" | "discard" | "keep_mine" | "save_as_new";

interface ListedSave extends RecordName {
  readonly sequence: number;
  readonly clientMutationId: C.ClientMutationId;
  readonly requestKind: Save["kind"];
  /** Absent for a delete. A parked row shows its record's newest save. */
  readonly mine?: Content;
  readonly message: string;
}

export interface Waiting extends ListedSave, Pick<Row, "maybeSent" | "attempts" | "failures"> {
  readonly kind: "waiting";
}

export type Parked = { readonly kind: "parked"; readonly choices: readonly Choice[] } & (
  (ListedSave & Parking) | (UnreadableRow & { readonly reason: "unreadable" })
);

const CHOICES: Record<Parking["reason"], readonly Choice[]> = {
  conflict: ["keep_mine", "discard"],
  gone: ["save_as_new", "discard"],
  blocked: ["retry", "discard"],
  rejected: ["retry", "discard"],
};

/** Lists the rows that a choice about `chosen` settles. The user has not seen the others. */
export function rowsSettledWith(state: State, chosen: Row): Row[] {
  const behind = state.savesOf(chosen).filter((row) => row.sequence > chosen.sequence);
  if (chosen.putsBack && behind[0] && !isMadeFrom(behind[0], chosen)) return [chosen];
  const end = behind.findIndex((row) => row.putsBack || row.needsOwnChoice);
  return [chosen, ...(end < 0 ? behind : behind.slice(0, end))];
}

export const newestOf = (state: State, row: Row) => rowsSettledWith(state, row).at(-1) ?? row;

export function mineOf({ request }: Row): Content | undefined {
  const content = contentOf(request);
  return content && normalForm(content);
}

export function show(state: State, row: Row | UnreadableRow): Waiting | Parked {
  if (!isSave(row)) return { kind: "parked", ...row, reason: "unreadable", choices: ["discard"] };
  const { sequence, userId, recordId, request, message, parked, maybeSent, attempts, failures } =
    row;
  const { clientMutationId, kind: requestKind } = request;
  const shown = { sequence, userId, recordId, clientMutationId, requestKind, message };
  if (!parked) {
    return { kind: "waiting", ...shown, mine: mineOf(row), maybeSent, attempts, failures };
  }
  const newest = newestOf(state, row);
  const choices = CHOICES[parked.reason].filter(
    (it) => it !== "save_as_new" || !isDelete(newest.request),
  );
  return { kind: "parked", ...shown, ...parked, mine: mineOf(newest), choices };
}
