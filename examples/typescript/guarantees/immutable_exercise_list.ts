import type * as C from "../src/contract.js";

export function check(list: C.Exercise[], session: C.Session, exercise: C.Exercise) {
  list.push(exercise); // barbelic: ok
  session.exercises.push(exercise); // barbelic: forbidden
}
