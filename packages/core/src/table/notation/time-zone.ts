// Arrow and Parquet keep instants in UTC and name their zone apart. Local midnights then differ by summer time.

const formats = new Map<string, Intl.DateTimeFormat>();

const OFFSET = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?(?::(\d\d))?$/;

function offsetText(zone: string, time: number): string {
  const format = formats.get(zone) ?? new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  formats.set(zone, format);
  return format.format(time).split("GMT")[1];
}

/** The milliseconds by which a zone's clocks are ahead of UTC at an instant. Before Node 22, Intl knows no zone "+05:30". */
export function offsetIn(zone: string, time: number): number {
  const [, sign = "+", hours = 0, minutes = 0, seconds = 0] =
    OFFSET.exec(zone) ?? OFFSET.exec(offsetText(zone, time)) ?? [];
  return Number(`${sign}1000`) * (3600 * +hours + 60 * +minutes + +seconds);
}

/** The instant at which a zone's clocks show a time. The first guess may lie across a change of the clocks. */
export function instantIn(zone: string, local: number): number {
  return local - offsetIn(zone, local - offsetIn(zone, local));
}

export function isZone(zone: unknown): zone is string {
  try {
    return typeof zone === "string" && Number.isFinite(offsetIn(zone, 0));
  } catch {
    return false;
  }
}
