// `Field` holds an unchecked value and its path, so that an error can say where it is.

import { refuse } from "./errors.js";
import type { Code, Family, Rule, Scalar, SavePreparationError } from "./errors.js";

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses JSON, and returns `undefined` if it is invalid. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export class Field {
  constructor(
    readonly value: unknown,
    readonly family: Family,
    readonly path?: string,
  ) {}

  get absent(): boolean {
    return this.value === undefined || this.value === null;
  }

  /** The value in the form in which an error may quote it. */
  get scalar(): Scalar {
    const { value } = this;
    return typeof value === "string" || typeof value === "number" || typeof value === "boolean"
      ? value
      : null;
  }

  at(name: string): Field {
    const value = isObject(this.value) ? this.value[name] : undefined;
    return new Field(value, this.family, this.path === undefined ? name : `${this.path}.${name}`);
  }

  optional<Value>(read: (field: Field) => Value): Value | undefined {
    return this.absent ? undefined : read(this);
  }

  error(rule: Rule, message: string): SavePreparationError {
    return { kind: "invalid_input", code: `${this.family}_${rule}`, message, path: this.path };
  }

  breaks(rule: Rule, message: string): never {
    return refuse(this.error(rule, message));
  }

  invalid(code: Code, message: string): never {
    return refuse({ kind: "invalid_input", code, message, path: this.path });
  }

  keys(): string[] {
    if (!isObject(this.value)) this.breaks("CONTRACT", "must be an object");
    return Object.keys(this.value);
  }

  /** Returns these fields of an object, and refuses any other field. */
  fields<Name extends string>(...names: Name[]): Record<Name, Field> {
    const unknown = this.keys().find((key) => !names.some((name) => name === key));
    if (unknown !== undefined) this.at(unknown).breaks("CONTRACT", "is not a known field");
    return Object.fromEntries(names.map((name) => [name, this.at(name)])) as Record<Name, Field>;
  }

  items(): Field[] {
    if (!Array.isArray(this.value)) this.breaks("CONTRACT", "must be a list");
    return Array.from(this.value, (item, i) => new Field(item, this.family, `${this.path}[${i}]`));
  }

  oneOf<Word extends string>(...words: Word[]): Word {
    const word = words.find((word) => word === this.value);
    return word ?? this.breaks("CONTRACT", `must be one of ${words.join(", ")}`);
  }
}

/** With the `u` flag, `\p{Cs}` matches only a surrogate that has no partner. */
export function isStorable(value: unknown): value is string {
  return typeof value === "string" && !/[\0\p{Cs}]/u.test(value);
}

export function isLongerThan(codePoints: number, text: string): boolean {
  return (
    text.length > codePoints && (text.length > 2 * codePoints || [...text].length > codePoints)
  );
}
