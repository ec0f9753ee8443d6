import type { ReactNode } from "react";
import { Command } from "../ui/command.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Notice } from "../ui/states.tsx";

const NGROK_POLICY = `on_http_request:
  - actions:
      - type: basic-auth
        config:
          credentials: ["forge:PASSWORD"]
      - type: add-headers
        config:
          headers: { host: localhost }`;

export function TunnelGuide(): ReactNode {
  return (
    <Disclosure summary="Reach an Ollama on another machine">
      <div className="mt-2 space-y-3 pb-1 text-muted text-sm">
        <Notice tone="warning">
          <p className="text-ink">
            Ollama has no password of its own. Anyone who finds an open tunnel can run, pull and delete its models, so
            give the tunnel a password.
          </p>
        </Notice>
        <p>
          Ollama answers 403 to a request that names a public host, so a tunnel must rewrite the Host header to
          localhost.
        </p>
        <h4 className="font-medium text-ink">With ngrok</h4>
        <ol className="list-decimal space-y-2 pl-5 *:space-y-1.5">
          <li>
            <p>On Ollama’s machine, save this as ollama.yml, with a long password of your own.</p>
            <Command>{NGROK_POLICY}</Command>
          </li>
          <li>
            <p>Start the tunnel there.</p>
            <Command>ngrok http 11434 --traffic-policy-file ollama.yml</Command>
          </li>
          <li>In the form above, enter the tunnel’s https URL and forge:PASSWORD, then press Test Connection.</li>
        </ol>
        <h4 className="font-medium text-ink">With SSH</h4>
        <p>This opens nothing to the internet. Run it on Forge’s machine, and enter localhost:11435 as the URL.</p>
        <Command>ssh -N -L 11435:localhost:11434 you@ollama-machine</Command>
      </div>
    </Disclosure>
  );
}
