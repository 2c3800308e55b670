import { loadModel } from "@fair/adapt";
import { MOST_MODEL_BYTES } from "@fair/core/internal";
import { writeTable } from "@fair/io/node";
import { readBytes } from "../files/inputs.js";
import { readData, writeOptions } from "../files/tables.js";
import type { Session } from "../options/command.js";
import type { SettingsWith } from "../options/flags.js";
import { createLearner } from "./learners.js";
import { pick } from "./library-options.js";

export async function runApply(session: Session<SettingsWith<"model">>): Promise<void> {
  const { settings } = session;
  const learners = await Promise.all((settings.plugins ?? []).map((choice) => createLearner(choice)));
  const model = loadModel(await readBytes(settings.model, "model", MOST_MODEL_BYTES), { learners });
  const { table, format } = await readData(session, settings.data ?? "-");
  const twins = model.transform(table, pick(settings, "id", "missing", "drawSeed"));
  await writeTable(settings.out ?? session.stdout, twins, writeOptions(session, settings.out, format));
}
