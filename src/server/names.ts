import { ifPresent, listFolder } from "../files.ts";
import { isGitDir } from "../git/repository.ts";
import { isRepositoryName } from "../verbs/locate.ts";

/** A repository directly under the root. */
export interface Located {
  /** Without `.git`. */
  readonly name: string;
  readonly gitDir: string;
  /** Differs when the folder is replaced, as by a restore. */
  readonly identity: string;
}

/** The bare repository `NAME` or `NAME.git`. A link could leave the root, and is not followed. */
export function locate(root: string, asked: string): Located | undefined {
  if (!isRepositoryName(asked)) return undefined;
  const name = asked.replace(/\.git$/, "");
  for (const gitDir of [`${root}/${name}`, `${root}/${name}.git`]) {
    const info = ifPresent(() => Deno.lstatSync(gitDir));
    if (info?.isDirectory && isGitDir(gitDir)) {
      return { name, gitDir, identity: `${info.ino} ${info.birthtime?.getTime()}` };
    }
  }
}

/** Every repository that is served from the root, by name. */
export function locateAll(root: string): Located[] {
  const names = new Set(listFolder(root).map(({ name }) => name.replace(/\.git$/, "")));
  return [...names].sort().flatMap((name) => locate(root, name) ?? []);
}
