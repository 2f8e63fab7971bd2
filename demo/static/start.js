/**
 * Loads the page in three steps, of which only the last needs Gradio to have shown its markup.
 * They must not overlap: Safari fails when two imports wait for one module's top-level await.
 */

const restored = import("./core/setup.js").then(() => import("./playground/restore.js"));

export const startPage = () => restored.then(() => import("./main.js"));
