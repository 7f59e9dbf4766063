// Starts the page. The content security policy allows no inline script, so Trunk names its files here.

const { js, wasm } = document.querySelector("script[data-wasm]").dataset;
const { default: start } = await import(js);
await start({ module_or_path: wasm });
