import type { ReactNode } from "react";
import { Command } from "../ui/command.tsx";
import { Notice } from "../ui/states.tsx";

export function PullAModel(): ReactNode {
  return (
    <Notice tone="note">
      <p>Ollama is running, but has no model that can write code. Pull one on its machine, for example:</p>
      <Command>ollama pull qwen3-coder</Command>
    </Notice>
  );
}
