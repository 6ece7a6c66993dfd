// JSON Lines on standard input and output.

import { prepareLine } from "./command.js";
import { canonicalText } from "./request.js";
import { system } from "./system.js";

function answer(line: string): void {
  const result = prepareLine(line, system);
  const canonical = result.ok ? canonicalText(result.value) : undefined;
  process.stdout.write(JSON.stringify({ ...result, canonical }) + "\n");
}

// Not node:readline, which ends lines at more than LF.
let unfinished = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines: string[] = chunk.split("\n");
  lines[0] = unfinished + lines[0];
  unfinished = lines.pop() ?? "";
  lines.forEach(answer);
}
if (unfinished) answer(unfinished);
