import { eq } from "drizzle-orm";
import type { Logger } from "pino";
import type { SandboxProvider, Service } from "../../adapters/sandbox/sandbox.ts";
import { ForgeError, hasCode } from "../../contracts/errors.ts";
import type { Db } from "../../db/database.ts";
import { type ProjectRow, projects } from "../../db/schema/projects.ts";
import { loadRevision } from "../revisions/revision.ts";
import { workingRevisionId } from "../revisions/write.ts";
import type { Stack } from "../stacks/stack.ts";
import { stackOf } from "../stacks/stacks.ts";
import { installSharedPackages, type SharedPackages } from "./shared-packages.ts";
import { toolchainFolders } from "./toolchain.ts";
import { Workspace } from "./workspace.ts";

export interface WorkspacesOptions {
  db: Db;
  sandboxes: SandboxProvider;
  /** Where shared packages are kept. Deleting it loses nothing. */
  cacheDirectory: string;
  log: Logger;
}

interface Slot {
  workspace?: Workspace;
  /** Settles when the last user in line is done. */
  line: Promise<unknown>;
  /** A refresh that has not had its turn yet, which later ones can join. */
  nextRefresh?: Promise<Service>;
}

/** Hands out each project's workspace, to one user at a time and always at the project's working revision. */
export class Workspaces {
  readonly #options: WorkspacesOptions;
  readonly #slots = new Map<string, Slot>();
  readonly #sharedPackages = new Map<string, Promise<SharedPackages>>();

  constructor(options: WorkspacesOptions) {
    this.#options = options;
  }

  /** Throws `sandbox_unavailable` if code cannot be isolated here. */
  probe(): Promise<void> {
    return this.#options.sandboxes.probe();
  }

  /** Installs a stack's shared packages unless that is done or under way. */
  prepare(stack: Stack): Promise<SharedPackages> {
    const { sandboxes, cacheDirectory } = this.#options;
    const prepared = this.#sharedPackages.get(stack.id) ?? installSharedPackages(sandboxes, cacheDirectory, stack);
    this.#sharedPackages.set(stack.id, prepared);
    prepared.catch(() => this.#sharedPackages.delete(stack.id));
    return prepared;
  }

  /** Waits its turn, then runs `work`. Aborting `signal` gives up the wait; once it has begun, `work` must heed it. */
  use<T>(projectId: string, signal: AbortSignal | null, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const slot = this.#slot(projectId);
    return new Promise<T>((resolve, reject) => {
      const giveUp = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", giveUp);
      slot.line = slot.line
        .then(async () => {
          signal?.throwIfAborted();
          const workspace = await this.#bringUp(projectId, slot);
          signal?.removeEventListener("abort", giveUp);
          signal?.throwIfAborted();
          return work(workspace);
        })
        .then(resolve, reject);
    });
  }

  /** The project's dev server, woken if need be. One that is up answers at once, whatever else is going on. */
  async preview(projectId: string): Promise<Service> {
    return this.#slots.get(projectId)?.workspace?.server ?? this.#refresh(projectId);
  }

  /** Brings the preview up to date in the background, starting it if need be. */
  wake(projectId: string): void {
    // Whoever needs the preview next meets the same failure, and reports it.
    this.#refresh(projectId).catch((err: unknown) =>
      this.#options.log.debug({ err, projectId }, "preview not refreshed"),
    );
  }

  refreshIfAwake(projectId: string): void {
    if (this.#slots.has(projectId)) this.wake(projectId);
  }

  #refresh(projectId: string): Promise<Service> {
    const slot = this.#slot(projectId);
    if (slot.nextRefresh) return slot.nextRefresh;
    // From the moment its turn comes, this refresh may miss newer writes.
    slot.line = slot.line.then(() => {
      slot.nextRefresh = undefined;
    });
    slot.nextRefresh = this.use(projectId, null, async (workspace) => {
      await workspace.installPackages();
      // Wrapped, so that the next in line need not wait for the server to start.
      return { started: workspace.serve() };
    }).then(({ started }) => started);
    return slot.nextRefresh;
  }

  #slot(projectId: string): Slot {
    const slot = this.#slots.get(projectId) ?? { line: Promise.resolve() };
    this.#slots.set(projectId, slot);
    return slot;
  }

  async #bringUp(projectId: string, slot: Slot): Promise<Workspace> {
    if (slot.workspace?.sandbox.alive) {
      try {
        await slot.workspace.checkOut(workingRevisionId(await this.#project(projectId)));
        return slot.workspace;
      } catch (error) {
        // A sandbox is only a cache: one that cannot be put right is replaced.
        if (!hasCode(error, "sandbox_lost")) this.#options.log.warn({ err: error, projectId }, "replacing a sandbox");
        await slot.workspace.sandbox.stop();
      }
    }
    slot.workspace = await this.#start(await this.#project(projectId));
    await slot.workspace.checkOut(workingRevisionId(await this.#project(projectId)));
    return slot.workspace;
  }

  async #start(project: ProjectRow): Promise<Workspace> {
    const { db, sandboxes } = this.#options;
    const stack = stackOf(project);
    const packages = await this.prepare(stack);
    const starter = await loadRevision(db, project.firstRevisionId);
    const sandbox = await sandboxes.start({
      shared: toolchainFolders(packages.directory),
    });
    return new Workspace({ db, sandbox, stack, starter, sharedKey: packages.key });
  }

  async #project(id: string): Promise<ProjectRow> {
    const [project] = await this.#options.db.select().from(projects).where(eq(projects.id, id));
    if (!project) throw new ForgeError("not_found", "This project no longer exists.");
    return project;
  }
}
