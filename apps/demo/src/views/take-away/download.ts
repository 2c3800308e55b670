const KEEP_MS = 60_000;

export function download(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  // The browser may not have started reading yet.
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}
