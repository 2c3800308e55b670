import { type Node, parseSync, Visitor } from "oxc-parser";

/** Every module that a source file names: in imports of values or types, re-exports and `import()`. */
export function specifiersIn(file: string, code: string): string[] {
  const specifiers: string[] = [];
  const collect = ({ source }: { source: Node | null }): void => {
    if (source?.type === "Literal") specifiers.push(String(source.value));
  };
  new Visitor({
    ImportDeclaration: collect,
    ImportExpression: collect,
    ExportAllDeclaration: collect,
    ExportNamedDeclaration: collect,
    TSImportType: collect,
  }).visit(parseSync(file, code).program);
  return specifiers;
}
