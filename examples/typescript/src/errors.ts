// Results and errors. Readers throw a Refusal, and `resultOf` turns it into a value for the caller.

export type Family = "LG_WORKOUT" | "LG_PLAN";
export type Rule = "CONTRACT" | `${"EXERCISE" | "SET" | "TEXT" | "VALUE" | "SIZE"}_LIMIT`;
export type Code =
  | `${Family}_${Rule}`
  | "id_not_uuid"
  | "pending_id_invalid"
  | "source_ref_invalid"
  | "resend_carries_child_identity"
  | "plan_intent_not_edit"
  | "exercise_unknown";

export type Scalar = string | number | boolean | null;
export type BaseField = "sourceRef" | "expectedRevision" | "expectedUpdatedAt";

export type SavePreparationError = Readonly<
  | { kind: "invalid_input"; code: Code; message: string; path?: string }
  | { kind: "write_base_not_writable"; writeSource: Scalar; path: string }
  | { kind: "revision_missing"; value: Scalar; path: string }
  | { kind: "identity_unavailable"; message: string }
  | { kind: "needs_canonical_base"; missing: readonly BaseField[] }
>;

export interface OutboxEnqueueError {
  readonly kind: "identity_conflict" | "target_deleted" | "storage";
  readonly message: string;
}

export type Result<Value> =
  | { readonly ok: true; readonly value: Value }
  | { readonly ok: false; readonly error: SavePreparationError };

class Refusal {
  constructor(readonly error: SavePreparationError) {}
}

export function refuse(error: SavePreparationError): never {
  throw new Refusal(error);
}

export function resultOf<Value>(work: () => Value): Result<Value> {
  try {
    return frozen({ ok: true, value: work() });
  } catch (thrown) {
    if (thrown instanceof Refusal) return frozen({ ok: false, error: thrown.error });
    throw thrown;
  }
}

/** Runs `work`, and reports any exception in it as `error`. */
export function orRefuse<Value>(work: () => Value, error: SavePreparationError): Value {
  try {
    return work();
  } catch {
    return refuse(error);
  }
}

export function orUnavailable<Value>(what: string, work: () => Value): Value {
  return orRefuse(work, { kind: "identity_unavailable", message: `${what} failed` });
}

function frozen<const Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}
