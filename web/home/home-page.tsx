import { type ReactNode, useRef, useState } from "react";
import { api } from "../api.ts";
import { KeyForm } from "../model/key-form.tsx";
import { describeModel, ModelButton } from "../model/model-dialog.tsx";
import { PromptBox } from "../prompt/prompt-box.tsx";
import { useModel } from "../queries.ts";
import { Logo } from "../shell/logo.tsx";
import { useTitle } from "../ui/use-title.ts";
import { Examples } from "./examples.tsx";
import { Projects } from "./projects.tsx";
import { useEnterProject } from "./use-enter-project.ts";

export function HomePage(): ReactNode {
  const model = useModel();
  const enterProject = useEnterProject();
  const promptField = useRef<HTMLTextAreaElement>(null);
  const keyField = useRef<HTMLInputElement>(null);
  const [triedToSend, setTriedToSend] = useState(false);
  useTitle();

  async function askForKey(): Promise<void> {
    setTriedToSend(true);
    await model.refetch();
    keyField.current?.focus();
  }

  return (
    <>
      <header className="flex h-12 items-center justify-between px-3">
        <Logo named />
        <ModelButton />
      </header>
      <main className="mx-auto flex max-w-3xl flex-col gap-10 px-4 pt-[clamp(1.5rem,7vh,6rem)] pb-20">
        <div>
          <h1 className="text-center font-semibold text-xl tracking-tight sm:text-2xl">What do you want to build?</h1>
          <p className="mt-2 mb-7 text-balance text-center text-muted sm:text-lg">
            Describe an app. Forge writes it, runs it and checks it in a real browser.
          </p>
          <PromptBox
            large
            field={promptField}
            draftName="home"
            label="Describe your app"
            placeholder="A habit tracker with streaks and a weekly chart…"
            send={async (message): Promise<void> => enterProject(await api.createProject(message))}
            onNeedsModel={askForKey}
          />
          {model.data?.source === null && (
            <section aria-labelledby="connect" className="mt-4 rounded-2xl border bg-panel p-4 pb-3 shadow-card">
              <h2 id="connect" className="font-medium">
                Connect a model
              </h2>
              <p aria-live="polite" className={`mt-0.5 text-sm ${triedToSend ? "text-accent" : "text-muted"}`}>
                {triedToSend ? "Add a key first, then send your prompt again. It is kept." : describeModel(model.data)}
              </p>
              <KeyForm status={model.data} keyField={keyField} onSaved={(): void => promptField.current?.focus()} />
            </section>
          )}
        </div>
        <Projects />
        <Examples />
      </main>
    </>
  );
}
