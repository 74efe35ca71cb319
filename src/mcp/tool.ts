import * as z from "zod/mini";
import { misuse } from "../errors.ts";
import type { Workspace } from "../verbs/workspace.ts";
import { DEFAULT_PAGE, MAX_PAGE } from "./limits.ts";

type Shape = Record<string, z.ZodMiniType>;

/** What a tool is called with, beside its arguments. */
export interface Call {
  readonly workspace: Workspace;
  /** The signed session of the agent that is calling. One is opened if it has none. */
  ownSession(): Promise<string>;
}

export interface Tool<Input extends Shape = Shape> {
  readonly name: string;
  /** For a model: what it gives, and when to use it. */
  readonly description: string;
  /** Whether it signs a record, or reaches a remote to do so. */
  readonly writes: boolean;
  readonly input: Input;
  /** Gives a value, which is bounded and framed as data, or text that is both already. */
  run(input: z.infer<z.ZodMiniObject<Input>>, call: Call): Promise<object | string> | object;
}

/** Declares a tool, giving `run` the types of its arguments. */
export function tool<Input extends Shape>(definition: Tool<Input>): Tool {
  return definition as unknown as Tool;
}

export function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  return schema.check(z.describe(description));
}

export function optionalText(description: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  return described(z.optional(z.string()), description);
}

/** The arguments of a listing. */
export const paging = {
  cursor: optionalText("The nextCursor of the page before"),
  limit: z._default(z.int().check(z.gte(1), z.lte(MAX_PAGE)), DEFAULT_PAGE),
};

/** An argument that is optional to the tool, but not to the action asked of it. */
export function needed<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw misuse(`this action needs the argument "${name}"`);
  return value;
}
