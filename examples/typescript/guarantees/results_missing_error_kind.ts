import { type SavePreparationError } from "../src/index.js";

export function check(error: SavePreparationError) {
  switch (error.kind) {
    case "invalid_input": case "write_base_not_writable": case "revision_missing": case "identity_unavailable":
      return;
    case "needs_canonical_base": // barbelic: ok
    case "identity_unavailable": // barbelic: forbidden
      return;
    default:
      error satisfies never;
  }
}
