const start = document.querySelector('script[src^="page/"][src$="/start.js"]');
if (start instanceof HTMLScriptElement) import(start.src).then(({ startPage }) => startPage());
else document.body.textContent = "Serve the playground with protonet_demo.launch or mount.";
