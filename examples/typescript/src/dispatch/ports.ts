// How the dispatcher reaches the server and the sign-in.

import type { UserId } from "../contract.js";

export type RpcName =
  | "save_session_v5"
  | "delete_session_v5"
  | "get_completed_session_detail"
  | "get_planned_session_detail";

export interface Failed {
  readonly kind: "failed";
  readonly code?: string;
  readonly status?: number;
  readonly message: string;
  readonly details?: string;
  /** In seconds. */
  readonly retryAfter?: number;
}

/** After `no_reply`, the request may or may not have been applied. */
export type Reply =
  | { readonly kind: "answered"; readonly body: string }
  | Failed
  | { readonly kind: "no_reply"; readonly message: string };

export interface Credentials {
  readonly userId: UserId;
  readonly token?: string;
}

export interface Transport {
  /** `args` is JSON. It must end within `timeout` seconds. A rejection counts as `no_reply`. */
  readonly call: (name: RpcName, args: string, as: Credentials, timeout: number) => Promise<Reply>;
}

export interface Auth {
  readonly current: () => Promise<Credentials | undefined>;
  /** Rejects if it cannot tell who is signed in. */
  readonly refresh: () => Promise<Credentials | undefined>;
}
