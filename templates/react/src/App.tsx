export default function App() {
  return (
    <main data-forge-starter className="grid min-h-dvh place-content-center justify-items-center px-6 text-center">
      <div aria-hidden className="grid w-36 grid-cols-3 gap-1.5 rounded-xl border bg-card p-2.5 shadow-sm">
        <div className="col-span-3 h-3 rounded-sm bg-muted" />
        <div className="row-span-2 rounded-sm bg-muted" />
        <div className="col-span-2 h-9 rounded-sm bg-primary/15 motion-safe:animate-pulse" />
        <div className="h-5 rounded-sm bg-muted" />
        <div className="h-5 rounded-sm bg-muted" />
      </div>
      <h1 className="mt-6 text-lg font-semibold">Your app will appear here</h1>
      <p className="mt-1 text-sm text-muted-foreground">This page updates as it is built.</p>
    </main>
  );
}
