// JSON Lines on standard input and output.

/** Yields each line of input. node:readline would also split at characters other than LF. */
export async function* readLines(): AsyncGenerator<string, undefined> {
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines: string[] = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished) yield unfinished;
}

export function writeLine(json: object): void {
  process.stdout.write(JSON.stringify(json) + "\n");
}
