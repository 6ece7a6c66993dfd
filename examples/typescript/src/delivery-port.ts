// The program that `barbelic conform --suite delivery` drives. docs/porting-delivery.md has its protocol.

import { join } from "node:path";
import { prepareLine } from "./command.js";
import type { ClientMutationId, Deps, Sealed, UserId } from "./contract.js";
import { Dispatcher, Outbox } from "./index.js";
import type {
  Auth,
  Choice,
  Credentials,
  EnqueueResult,
  Parked,
  Queueable,
  Reply,
  Transport,
} from "./index.js";
import { readLines, writeLine } from "./lines.js";
import { fileStore } from "./store/file-store.js";
import { system } from "./system.js";

type Command = { uuid?: ClientMutationId } & (
  | { do: "open"; folder: string }
  | { do: "rows" }
  | { do: "enqueue"; command: object; baseUpdatedAt?: string }
  | { do: "import"; row: string }
  | { do: "flush" | "adopt"; userId: UserId }
  | { do: "choose"; row: Parked; choice: Choice }
);

type RunnerReply = { reply?: Reply; credentials?: Credentials; fault?: string };
type Line = { signedIn?: Credentials } & (Command | RunnerReply);

const lines = readLines();

let signedIn: Credentials | undefined;
let uuid: ClientMutationId | undefined;

/** Reads the runner's next line, and leaves out each `null`. */
async function readLine(): Promise<Line> {
  const { value: text } = await lines.next();
  if (text === undefined) process.exit();
  const line: Line = JSON.parse(text, (_, value) => value ?? undefined);
  signedIn = line.signedIn;
  return line;
}

async function ask(question: object) {
  writeLine(question);
  return (await readLine()) as RunnerReply;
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

async function open(folder: string) {
  // A kill loses nothing that was written, so the test needs no fsync.
  const outbox = await Outbox.open(fileStore(join(folder, "outbox.log"), { sync: false }), deps);
  return { outbox, dispatcher: new Dispatcher(outbox, transport, auth) };
}

let app: Awaited<ReturnType<typeof open>>;

function outcomeOf(result: EnqueueResult): object {
  return { outcome: result.ok ? result.value.outcome : result.error.kind };
}

async function perform(command: Command): Promise<object> {
  if (command.do === "open") app = await open(command.folder);
  const { outbox, dispatcher } = app;
  uuid = command.uuid;
  switch (command.do) {
    case "open":
      return {};
    case "rows":
      return { rows: await outbox.rows() };
    case "enqueue": {
      const save = prepareLine(JSON.stringify(command.command), deps);
      if (!save.ok) throw new Error(`the command is not valid: ${JSON.stringify(save.error)}`);
      return outcomeOf(
        await outbox.enqueue(save.value as Queueable & Sealed, command.baseUpdatedAt),
      );
    }
    case "import":
      return outcomeOf(await outbox.importRow(command.row));
    case "flush": {
      const { stop, retryIn } = await dispatcher.flush(command.userId);
      return { stop, retryIn };
    }
    case "adopt":
      return { outcome: (await dispatcher.adoptServer(command.userId)) ? "done" : "refused" };
    case "choose":
      return {
        outcome: (await dispatcher.resolve(command.row, command.choice)) ? "done" : "refused",
      };
  }
}

for (;;) writeLine(await perform((await readLine()) as Command));
