/** Saves text or a Blob to the visitor's device. */
export function downloadFile(filename: string, content: BlobPart, type = "text/plain;charset=utf-8") {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content], { type }));
  link.download = filename;
  link.click();
  // The browser reads the blob after click() has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

function csvCell(value: unknown) {
  const text = value instanceof Date ? (value.toJSON() ?? "") : String(value ?? "");
  // A spreadsheet would run text such as "=1+1" as a formula. Plain numbers are harmless.
  const isFormula = /^(\s*[=+\-@]|[\t\r])/.test(text) && !/^[+-]?\d[\d,.]*(e[+-]\d+)?%?$/.test(text);
  const safe = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** One line per object, under a header made of their keys. */
export function toCsv(rows: readonly object[]) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => Reflect.get(row, column)))];
  return lines.map((cells) => cells.map(csvCell).join(",")).join("\r\n");
}

export function downloadCsv(filename: string, rows: readonly object[]) {
  // Excel needs the byte-order mark to read UTF-8.
  downloadFile(filename, `\uFEFF${toCsv(rows)}`, "text/csv;charset=utf-8");
}
