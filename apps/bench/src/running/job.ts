// Calls one exported function and prints its result. Arguments: the module's URL, the export, and its input as JSON.
const [url, name, input] = process.argv.slice(2);
const result: unknown = await (await import(url))[name](...JSON.parse(input));
process.stdout.write(JSON.stringify(result ?? null));

export {};
