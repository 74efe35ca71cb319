// Codex keeps its MCP servers in TOML. Ours is a marked table at the end of the file.
import { parse, stringify, TomlError } from "smol-toml";
import { failure } from "../../errors.ts";
import { type Fields, fieldsOf } from "../../harness/fields.ts";
import { withBlock, withoutBlock } from "../../point/hooks/marked.ts";

/** The settings in a file's text. */
export function parseToml(text: string, path: string): Fields {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw failure(`${path} is not valid TOML at line ${error.line}`, "correct it, then try again");
  }
}

/** A server of that name that the user wrote is left as it is. */
export function withTomlServer(text: string, path: string, [command, ...args]: string[]): string {
  if ("waymark" in fieldsOf(parseToml(withoutBlock(text), path).mcp_servers)) return text;
  const edited = withBlock(text, stringify({ mcp_servers: { waymark: { command, args } } }).trim());
  parseToml(edited, path);
  return edited;
}
