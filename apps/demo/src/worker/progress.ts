import type { Progress } from "@fair/core";

/** The page's listener. In a worker it is a proxy, and each call is a message. */
export type OnProgress = (progress: Progress) => void;
