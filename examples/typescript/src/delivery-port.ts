// The program that `barbelic conform --suite delivery` drives. docs/porting-delivery.md has its protocol.

import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { prepareLine } from "./command.js";
import type { ClientMutationId, Deps, Sealed, UserId } from "./contract.js";
import { Dispatcher, Outbox } from "./index.js";
import type {
  Auth,
  Choice,
  Credentials,
  Enqueued,
  Parked,
  Queueable,
  Reply,
  Transport,
} from "./index.js";
import { readLines, writeLine } from "./lines.js";
import { fileStore } from "./store/file-store.js";
import { system } from "./system.js";

type Command = { uuid?: ClientMutationId } & (
  | { do: "reset" | "restart" | "backup" | "restore" }
  | { do: "enqueue"; command: object; baseUpdatedAt?: string }
  | { do: "import"; row: string }
  | { do: "flush"; userId: UserId }
  | { do: "choose"; row: Parked; choice: Choice }
);

type Line = { signedIn?: Credentials } & (
  Command | { do?: undefined; reply?: Reply; credentials?: Credentials; fault?: string }
);

const folder = mkdtempSync(join(tmpdir(), "barbelic-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const [path, backup] = [join(folder, "outbox.log"), join(folder, "backup.log")];
const store = fileStore(path, { sync: false });
const lines = readLines();

let signedIn: Credentials | undefined;
let uuid: ClientMutationId | undefined;

/** The runner's next line, with each `null` left out. */
async function hear(): Promise<Line> {
  const { value: text } = await lines.next();
  if (text === undefined) process.exit();
  const line: Line = JSON.parse(text, (_, value) => value ?? undefined);
  signedIn = line.signedIn;
  return line;
}

async function ask(question: object) {
  writeLine(question);
  const line = await hear();
  // A command in place of a reply is a crash: whoever asked never runs again.
  return line.do === undefined ? line : serve(line);
}

const transport: Transport = {
  async call(name, args, { token }) {
    const { reply } = await ask({
      ask: "call",
      function: name,
      arguments: JSON.parse(args),
      token,
    });
    return reply ?? { kind: "no_reply", message: "the runner gave no reply" };
  },
};

const auth: Auth = {
  current: async () => signedIn,
  async refresh() {
    const { credentials, fault } = await ask({ ask: "refresh" });
    if (fault !== undefined) throw new Error(fault);
    return credentials;
  },
};

const randomClientMutationId = () => uuid ?? system.identity.randomClientMutationId();
const deps: Deps = { ...system, identity: { ...system.identity, randomClientMutationId } };

async function open() {
  const outbox = await Outbox.open(store, deps);
  return { outbox, dispatcher: new Dispatcher(outbox, transport, auth) };
}

let app = await open();

async function restart(meanwhile = () => {}): Promise<object> {
  store.close();
  meanwhile();
  app = await open();
  return {};
}

function outcomeOf(result: Enqueued): object {
  return { outcome: result.ok ? result.value.outcome : result.error.kind };
}

async function perform(command: Command): Promise<object> {
  const { outbox, dispatcher } = app;
  uuid = command.uuid;
  switch (command.do) {
    case "reset":
      return restart(() => rmSync(path));
    case "restart":
      return restart();
    case "backup":
      return restart(() => copyFileSync(path, backup));
    case "restore":
      return restart(() => copyFileSync(backup, path));
    case "enqueue": {
      const save = prepareLine(JSON.stringify(command.command), deps);
      if (!save.ok) throw new Error(`the command is not valid: ${JSON.stringify(save.error)}`);
      return outcomeOf(await outbox.enqueue(save.value as Queueable & Sealed, command.baseUpdatedAt));
    }
    case "import":
      return outcomeOf(await outbox.importRow(command.row));
    case "flush": {
      const { stop, retryIn } = await dispatcher.flush(command.userId);
      return { stop, retryIn };
    }
    case "choose":
      return {
        outcome: (await dispatcher.resolve(command.row, command.choice)) ? "done" : "refused",
      };
  }
}

/** Answers commands until the input ends, which ends the process. */
async function serve(first: Line): Promise<never> {
  for (let line = first; ; line = await hear()) {
    if (line.do === undefined) throw new Error("a reply came, but nothing was asked");
    writeLine({ ...(await perform(line)), rows: await app.outbox.rows() });
  }
}

await serve(await hear());
