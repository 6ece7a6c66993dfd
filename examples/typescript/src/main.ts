// Speaks JSON Lines: one answer for each command, in order.

import { prepareCommand } from "./command.js";

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined; // refused like any other value that is not an object
  }
}

function answer(line: string): void {
  const result = prepareCommand(parsed(line));
  const flat =
    result.ok && "request" in result.value
      ? { ok: true, value: { ...result.value.request, attempt: result.value.attempt } }
      : result;
  process.stdout.write(`${JSON.stringify(flat)}\n`);
}

// Not node:readline, which ends a line at more than LF.
let rest = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop() ?? "";
  lines.forEach(answer);
}
if (rest) answer(rest);
