// Copies of a record, and the bases that an edit starts from. They are made only here.

import { readPlan, readSession, takeChildIds } from "./content.js";
import type * as C from "./contract.js";
import { resultOf, type Result } from "./errors.js";
import { Field } from "./field.js";
import * as ids from "./ids.js";
import { sealed } from "./request.js";
import { instant } from "./time.js";

function version(detail: Field) {
  return {
    sourceRef: ids.sourceRef(detail.at("sourceRef")),
    revision: ids.revision(detail.at("revision")),
    updatedAt: instant(detail.at("updatedAt")),
    writeSource: "detail" as const,
  };
}

/** Reads what `get_completed_session_detail` returned. */
export function decodeSessionDetail(json: unknown): Result<C.SessionCopy<"detail">> {
  return resultOf(() => {
    const detail = new Field(json, "LG_WORKOUT");
    const sessionId = ids.sessionId(detail.at("sessionId"));
    const session = readSession(detail.at("session"), takeChildIds());
    return sealed({ ...version(detail), sessionId, session });
  });
}

/** Reads what `get_planned_session_detail` returned. */
export function decodePlanDetail(json: unknown): Result<C.PlanCopy<"detail">> {
  return resultOf(() => {
    const detail = new Field(json, "LG_PLAN");
    const sessionId = ids.plannedSessionId(detail.at("sessionId"));
    return sealed({ ...version(detail), sessionId, plan: readPlan(detail.at("plan")) });
  });
}

/** Marks a copy as one for a list, which may go stale. No edit can start from it. */
export function forDisplay(copy: C.SessionCopy<C.WriteSource>): C.SessionCopy<"display"> {
  return sealed({ ...copy, writeSource: "display" as const });
}

export function baseOf(copy: C.SessionCopy<C.WritableSource>): C.WriteBase {
  const { sessionId, sourceRef, revision, updatedAt, writeSource } = copy;
  const expected = { expectedRevision: revision, expectedUpdatedAt: updatedAt };
  return sealed({ sessionId, sourceRef, ...expected, writeSource });
}

export function intentOf(copy: C.PlanCopy<C.WritableSource>): C.PlanEditIntent {
  const { sessionId, sourceRef, revision, updatedAt } = copy;
  const expected = { expectedRevision: revision, expectedUpdatedAt: updatedAt };
  return sealed({ kind: "edit" as const, sessionId, sourceRef, ...expected });
}
