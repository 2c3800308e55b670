const DECLARED_NAME = /(?:interface|type|function|class|const|enum|namespace) (\w+)/;

/** The exports, and the members of `…Options` types, that API Extractor's listing marks as having no doc comment. */
export function findUndocumented(listing: string): string[] {
  const found: string[] = [];
  let declaration = "";
  let isMarked = false;
  for (const line of listing.split("\n")) {
    if (line.trim().startsWith("//")) {
      isMarked ||= line.includes("(undocumented)");
      continue;
    }
    const name = /^\w/.test(line) ? DECLARED_NAME.exec(line)?.[1] : undefined;
    declaration = name ?? declaration;
    if (isMarked && name && line.startsWith("export")) found.push(name);
    if (isMarked && !name && declaration.includes("Options")) found.push(`${declaration}: ${line.trim()}`);
    // The listing does not say whether the members of an unnamed type have comments.
    if (/options\??: \{$/.test(line)) found.push(`${declaration}: its options, which need a named …Options type`);
    isMarked = false;
  }
  return found;
}
