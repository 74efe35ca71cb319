import { dirname } from "pathe";
import { listFolder, readText, stat } from "../../files.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import { corrupt } from "../object.ts";
import { isRefName } from "./name.ts";

/** What a ref's own file holds. */
export type LooseRef = { readonly id: Oid } | { readonly target: string };

const PER_WORKTREE = /^(?!refs\/)|^refs\/(worktree|bisect|rewritten)\//;

/** Refs stored one to a file. A linked worktree has its own `HEAD`, and shares the rest. */
export class LooseRefs {
  constructor(readonly gitDir: string, readonly commonDir: string, readonly hash: HashKind) {}

  pathOf(name: string): string {
    return `${PER_WORKTREE.test(name) ? this.gitDir : this.commonDir}/${name}`;
  }

  /** Most names have no file, or have a folder, and a `stat` says so for less than a failed read. */
  read(name: string): LooseRef | undefined {
    return stat(this.pathOf(name))?.isFile ? this.readListed(name) : undefined;
  }

  /** The same for a name that has just been seen to be a file. */
  readListed(name: string): LooseRef | undefined {
    let text: string | undefined;
    try {
      text = readText(this.pathOf(name));
    } catch (error) {
      // It has given way to a folder of refs, which Windows reports as a denial.
      if (stat(this.pathOf(name))?.isDirectory) return undefined;
      throw error;
    }
    if (text === undefined) return undefined;
    if (text.startsWith("ref:")) return { target: text.slice("ref:".length).trim() };
    const [id] = text.split(/\s/, 1);
    if (!isOid(this.hash, id)) throw corrupt(this.pathOf(name), "it holds no object id");
    return { id };
  }

  /** The names that start with `prefix`, in no order. */
  names(prefix: string, except?: string): string[] {
    const found: string[] = [];
    const visit = (folder: string): void => {
      for (const entry of listFolder(this.pathOf(folder))) {
        const name = folder + entry.name;
        if (!name.startsWith(prefix) || `${name}/` === except) continue;
        if (entry.isDirectory) visit(`${name}/`);
        else if (isRefName(name)) found.push(name);
      }
    };
    const folder = prefix.slice(0, prefix.lastIndexOf("/") + 1) || "refs/";
    if (isRefName(`${folder}x`)) visit(folder);
    return found;
  }

  /** Removes the folders above a deleted ref once they are empty, short of `refs/heads` itself. */
  removeEmptyParents(name: string): void {
    for (let folder = dirname(name); folder.split("/").length > 2; folder = dirname(folder)) {
      try {
        Deno.removeSync(this.pathOf(folder));
      } catch {
        return;
      }
    }
  }
}

/** Removes a folder that holds only empty folders, as deleted refs can leave where a ref must go. */
export function removeEmptyFolders(path: string): void {
  for (const entry of listFolder(path)) {
    if (entry.isDirectory) removeEmptyFolders(`${path}/${entry.name}`);
  }
  Deno.removeSync(path);
}
