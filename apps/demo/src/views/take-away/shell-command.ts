import type { KindDeclaration } from "@fair/core";
import type { Reading } from "../../data/dataset.ts";
import { plainOptions } from "../../setup/adapt-options.ts";
import type { Recipe } from "../../setup/choices.ts";
import type { GapQuestion } from "../../setup/gap-question.ts";
import { draftFromParts } from "../../setup/graph-draft.ts";
import { fileNames } from "./file-names.ts";

type Flag = [name: string, value: string | number | boolean | undefined];

/** One word for bash or zsh. Inside single quotes, nothing but the closing quote has a meaning. */
function shellWord(text: string): string {
  if (/^\w[\w.,=/-]*$/.test(text)) return text;
  // A terminal acts on a pasted control character before the shell sees the quotes.
  const spelled = (control: string): string => `'$'\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}''`;
  return `'${text.replaceAll("'", "'\\''").replace(/[^\n -~\x80-\uffff]/g, spelled)}'`;
}

const pathWord = (name: string): string => shellWord(name.startsWith("-") ? `./${name}` : name);

/** The command reads a list as it would a line of CSV. */
function list(names: readonly unknown[]): string {
  const item = (name: string): string => (/[",=]|^\s|\s$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
  return names.map((name) => item(String(name))).join(",");
}

function kindFlags([name, declared]: [string, KindDeclaration]): Flag[] {
  const { kind, levels, na }: Exclude<KindDeclaration, string> =
    typeof declared === "string" ? { kind: declared } : declared;
  return [
    ["--kind", kind && `${list([name])}=${kind}`],
    ["--levels", levels && `${list([name])}=${list(levels)}`],
    ["--na", na && `${list([name])}=${list(na)}`],
  ];
}

function withFlags(start: string, flags: readonly Flag[]): string {
  const lines = flags.flatMap(([name, value]) => {
    if (value === undefined || value === false || value === "") return [];
    return value === true ? name : `${name} ${shellWord(String(value))}`;
  });
  return [start, ...lines].join(" \\\n  ");
}

function readingFlags(reading: Reading): Flag[] {
  const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  return Object.entries(reading).map(([key, value]) => [flagOf(key), value === "\t" ? "tab" : value]);
}

const writeFile = (text: string, name: string): string => `printf '%s\\n' ${shellWord(text)} > ${pathWord(name)}`;

export function adaptCommand(recipe: Recipe, escapeFormulas: boolean): string {
  const names = fileNames(recipe.source.file.name);
  const { fairEdges } = recipe;
  const { spurious, missing, target, strength, rules = [], derive = [] } = plainOptions(recipe);
  // The flag splits an edge at its arrow, so a name that could be misread there goes in a config file.
  const needsConfig = fairEdges.flat().some((name) => /->|→|^\s|[\s<]$/.test(name));
  const edgeFlags = fairEdges.map((edge): Flag => ["--fair-edge", edge.join("->")]);
  const command = withFlags(`fair adapt ${pathWord(names.data)}`, [
    ["--graph", names.graph],
    ["--protected", list([recipe.protectedAttribute])],
    ["--baseline", recipe.baseline],
    ["--target", target],
    ["--strength", strength],
    ["--outcome", recipe.outcome],
    ["--positive", recipe.positive],
    ["--resolving", list(recipe.resolving)],
    ...(needsConfig ? [["--config", names.options] as Flag] : edgeFlags),
    ["--spurious", spurious],
    ...rules.map((rule): Flag => ["--rule", rule]),
    ...derive.map((formula): Flag => ["--derive", formula]),
    ["--id", recipe.id],
    ["--missing", missing],
    ...Object.entries(recipe.kinds).flatMap(kindFlags),
    ...readingFlags(recipe.source.reading),
    ["--learner", recipe.learner],
    ["--learner-option", recipe.learner === "neural" && "backend=wasm"],
    ["--seed", recipe.seed],
    ["--balance", true],
    ["--no-escape-formulas", !escapeFormulas],
    ["--out", names.twins],
    ["--save", names.model],
    ["--report", names.report],
  ]);
  const config = needsConfig ? [writeFile(JSON.stringify({ fairEdges }), names.options)] : [];
  return [writeFile(draftFromParts(recipe.graph).text, names.graph), ...config, command].join("\n\n");
}

/** The controls are named, even where a graph gave them, so the command needs no other file. */
export function gapCommand(question: GapQuestion, controls: readonly string[], withPeople: boolean): string {
  const { source, protectedAttribute, outcome, kinds } = question;
  const names = fileNames(source.file.name);
  const used = [protectedAttribute, outcome, ...controls];
  return withFlags(`fair gap ${pathWord(names.data)} --controls ${shellWord(list(controls))}`, [
    ["--protected", list([protectedAttribute])],
    ["--baseline", question.baseline],
    ["--outcome", outcome],
    ["--positive", question.positive],
    ["--id", question.id],
    ["--missing", question.missing],
    ...Object.entries(kinds)
      .filter(([name]) => used.includes(name))
      .flatMap(kindFlags),
    ...readingFlags(source.reading),
    ["--seed", question.seed],
    ["--people", withPeople && names.people],
    ["--report", names.gapReport],
  ]);
}

export function applyCommand(recipe: Recipe, newRows: string, reading: Reading, escapeFormulas: boolean): string {
  const { model } = fileNames(recipe.source.file.name);
  return withFlags(`fair apply ${pathWord(model)} ${pathWord(newRows)}`, [
    ...readingFlags(reading),
    ["--no-escape-formulas", !escapeFormulas],
    ["--out", fileNames(newRows).twins],
  ]);
}
