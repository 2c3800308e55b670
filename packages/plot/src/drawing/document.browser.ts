/** A document of its own, so that drawing never touches the page. */
export function createDocument(): Document {
  return document.implementation.createHTMLDocument();
}
