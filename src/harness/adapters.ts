import type { Adapter, Format } from "./adapter.ts";
import { claude } from "./claude/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { gemini } from "./gemini/adapter.ts";
import { plain } from "./plain.ts";

/** The adapter for each format. */
export const ADAPTERS: Readonly<Record<Format, Adapter>> = { claude, codex, gemini, plain };
