// The program that `barbelic conform` drives: a command on each line, and its answer.

import { prepareLine } from "./command.js";
import { readLines, writeLine } from "./lines.js";
import { canonicalText } from "./request.js";
import { system } from "./system.js";

for await (const line of readLines()) {
  const result = prepareLine(line, system);
  writeLine({ ...result, canonical: result.ok ? canonicalText(result.value) : undefined });
}
