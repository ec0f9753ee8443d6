import { html } from "hono/html";

/** A whole page that says one thing, for when there is no app to say it. Both texts are escaped. */
export function noticePage(title: string, detail: string): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<body style="margin: 0; min-height: 100vh; display: grid; place-items: center; font: 15px/1.5 system-ui, sans-serif">
<main style="max-width: 34rem; padding: 1.5rem">
<h1 style="font-size: 1.15rem">${title}</h1>
<p style="white-space: pre-wrap; overflow-wrap: anywhere; opacity: 0.8">${detail}</p>
</main>`.toString();
}
