import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/views.css";
import "./styles/graph.css";

createRoot(document.getElementById("app") as HTMLElement).render(<App />);

// Browsers offer service workers only over HTTPS and on localhost.
if (import.meta.env.PROD) navigator.serviceWorker?.register("./service-worker.js");
