import { type Inspection, inspectModel } from "@fair/adapt";
import { textTable } from "@fair/core/internal";
import { inFile } from "../../files/tables.js";
import type { Session } from "../../options/command.js";
import type { SettingsWith } from "../../options/flags.js";
import { printResult } from "../../terminal/results.js";
import { readModel } from "../saved-model.js";
import { type Fact, factsOf } from "./facts.js";

/** A fact that two models state differently. A side is null where that model has no such fact. */
interface Difference extends Omit<Fact, "value"> {
  readonly first: string | null;
  readonly second: string | null;
}

async function inspectFile(path: string): Promise<{ inspection: Inspection; facts: Fact[] }> {
  const { model } = await readModel(path);
  try {
    const inspection = inspectModel(model);
    return { inspection, facts: factsOf(inspection, model) };
  } catch (error) {
    throw inFile(error, path);
  }
}

function differencesBetween(...sides: [Fact[], Fact[]]): Difference[] {
  const keyOf = ({ section, name }: Fact): string => JSON.stringify([section, name]);
  const subjects = new Map(sides.flat().map((fact) => [keyOf(fact), fact]));
  const values = sides.map((facts) => {
    // Several warnings may share a code.
    const joined = new Map<string, string>();
    for (const fact of facts) joined.set(keyOf(fact), [joined.get(keyOf(fact)) ?? [], fact.value].flat().join(" "));
    return joined;
  });
  return [...subjects].flatMap(([key, { section, name }]) => {
    const [first, second] = values.map((side) => side.get(key) ?? null);
    return first === second ? [] : [{ section, name, first, second }];
  });
}

function inSections<Item extends { section: string }>(items: Item[], rowsOf: (item: Item) => string[][]): string[] {
  const sections = [...new Set(items.map(({ section }) => section))];
  return sections
    .flatMap((title) => ["", title, ...textTable(items.filter(({ section }) => section === title).flatMap(rowsOf))])
    .slice(1);
}

function signedRows({ name, first, second }: Difference): string[][] {
  return [...(first === null ? [] : [["-", name, first]]), ...(second === null ? [] : [["+", name, second]])];
}

export async function runInspect(session: Session<SettingsWith<"model">>): Promise<void> {
  const { model, otherModel } = session.settings;
  const first = await inspectFile(model);
  if (otherModel === undefined) {
    const lines = inSections(first.facts, ({ name, value }) => [[name, value]]);
    return printResult(session, { ...first.inspection, warnings: [] }, lines);
  }
  const differences = differencesBetween(first.facts, (await inspectFile(otherModel)).facts);
  const lines = [`- ${model}`, `+ ${otherModel}`, "", ...inSections(differences, signedRows)];
  const result = { differences, warnings: [] };
  return printResult(session, result, differences.length > 0 ? lines : ["The two models are the same."]);
}
