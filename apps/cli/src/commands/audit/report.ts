import type { Audit } from "@fair/adapt";
import type { Table } from "@fair/core";
import { renderAuditReport } from "@fair/plot";
import type { SettingsWith } from "../../options/flags.js";
import { provenanceOf } from "../provenance.js";

export async function makeAuditReport(
  settings: SettingsWith<"data">,
  data: Table,
  { summary, curves }: Audit,
  model: Uint8Array | undefined,
): Promise<string> {
  const provenance = await provenanceOf(settings, { data, model });
  return renderAuditReport({ summary, curves, provenance, title: settings.reportTitle });
}
