import { type Content, markup } from "../drawing/markup.js";
import type { Section } from "./parts.js";
import { STYLES } from "./styles.js";

/** One self-contained, printable HTML page. It has no scripts and loads nothing. */
export function page(title: string, header: Content, all: readonly (Section | false)[]): string {
  const sections = all.filter((section) => section !== false);
  return markup`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width,initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <title>${title}</title><style>${STYLES}</style></head><body><header><h1>${title}</h1>
    ${header}</header>
    <nav>${sections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav>
    <main>${sections.map(({ id, title, body }) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>`)}</main>
    </body></html>`.source;
}
