/** A code such as 1 or true reads as a value when it stands alone, so it is called a group. */
export function groupName(label: string): string {
  return /^(-?[\d.]+|true|false|yes|no)$/i.test(label) ? `group ${label}` : label;
}
