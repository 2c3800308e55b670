import type { ReactElement } from "react";

interface Props {
  readonly title: string;
  readonly description: string;
  readonly fileName: string;
  readonly isPreparing?: boolean;
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

export function DownloadButton({ title, description, fileName, isPreparing, ...button }: Props): ReactElement {
  return (
    <button type="button" className="choice" {...button}>
      <b>{title}</b>
      <span>{description}</span>
      <span className="file-name">{isPreparing ? "Preparing…" : `↓ ${fileName}`}</span>
    </button>
  );
}
