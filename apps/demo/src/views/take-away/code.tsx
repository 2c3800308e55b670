import { type ReactElement, useState } from "react";
import { Scroller } from "../../parts/layout.tsx";

export function Code({ label, text }: { label: string; text: string }): ReactElement {
  const [copy, setCopy] = useState<{ text: string; outcome: string }>();
  const copyText = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopy({ text, outcome: "Copied." });
    } catch {
      setCopy({ text, outcome: "The browser would not copy it. Select the text and copy it yourself." });
    }
  };
  return (
    <div className="code">
      <Scroller label={label}>
        <pre>{text}</pre>
      </Scroller>
      <div className="row">
        <button type="button" aria-label={`Copy ${label}`} onClick={copyText}>
          Copy
        </button>
        <p role="status">{copy?.text === text && copy.outcome}</p>
      </div>
    </div>
  );
}
