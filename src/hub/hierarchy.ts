import type { FoldedTask } from "./kinds/task.ts";

/**
 * Gives a function that detaches a task if its chain of parents leads back to it. Each edge lives
 * in its own log, so only a reader that holds them all can see a loop.
 */
export function loopCutter(
  parentOf: (id: string) => string | null,
): (task: FoldedTask) => FoldedTask {
  const onLoop = new Map<string, boolean>();

  function trace(start: FoldedTask): void {
    const chain = new Set([start.task]);
    let id = start.parent;
    for (; id !== null && !onLoop.has(id) && !chain.has(id); id = parentOf(id)) chain.add(id);
    let looped = false;
    for (const link of chain) onLoop.set(link, looped ||= link === id);
  }

  return (task) => {
    if (task.parent === null) return task;
    // A loop is traced whole, so an untraced task with a traced parent is not on one.
    if (!onLoop.has(task.task) && !onLoop.has(task.parent)) trace(task);
    return onLoop.get(task.task) ? { ...task, parent: null } : task;
  };
}
