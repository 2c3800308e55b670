// `fair COMMAND --help` explains the flags that most runs need, and names the rest. `fair help COMMAND` explains all.
import { type Command, Help, type Option } from "commander";
import type { CommandDefinition } from "./command.js";
import { flagName } from "./flags.js";

const COMMON = "Most runs need:";

/** The required flags, and those of the examples. */
function commonFlags({ required, examples }: CommandDefinition): Set<string | undefined> {
  return new Set([...required.map(flagName), ...(examples.join(" ").match(/--[a-z-]+/g) ?? [])]);
}

function namesByGroup(options: readonly Option[], help: Help): string[] {
  const headings = [...new Set(options.map(({ helpGroupHeading = "" }) => helpGroupHeading))];
  const width = Math.max(...headings.map(({ length }) => length));
  return headings.map((heading) => {
    const names = options.filter(({ helpGroupHeading }) => helpGroupHeading === heading).map(({ long }) => long);
    return help.formatItem(heading, width, names.join(" "), help);
  });
}

export function arrangeHelp(command: Command, definition: CommandDefinition): void {
  const common = commonFlags(definition);
  const examples = definition.examples.map((example) => `  fair ${definition.name} ${example}`);
  // A mistyped flag is matched against the visible ones, so only --help itself hides any.
  const isFull = (): boolean => !command.args.some((word) => word === "--help" || word === "-h");
  const isCommon = ({ long }: Option): boolean => common.has(long);
  const shown = (help: Help): Option[] => Help.prototype.visibleOptions.call(help, command);
  const isBrief = (option: Option): boolean => !isFull() && Boolean(option.helpGroupHeading) && !isCommon(option);
  command.configureHelp({
    visibleOptions(this: Help) {
      return shown(this).filter((option) => !isBrief(option));
    },
    groupItems(this: Help, all, visible, headingOf) {
      const first = (items: typeof all): typeof all =>
        items.toSorted((a, b) => Number(isCommon(b as Option)) - Number(isCommon(a as Option)));
      const heading: typeof headingOf = (item) => (isCommon(item as Option) ? COMMON : headingOf(item));
      return new Help().groupItems(first(all), visible, heading);
    },
    formatHelp(this: Help, _, help) {
      const rest = shown(help).filter(isBrief);
      const more = [`More flags, which "fair help ${definition.name}" explains:`, ...namesByGroup(rest, help), ""];
      const page = Help.prototype.formatHelp.call(this, command, help);
      return [page, ...(rest.length > 0 ? more : []), "Examples:", ...examples, ""].join("\n");
    },
  });
}
