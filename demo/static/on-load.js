const main = document.querySelector('link[rel="modulepreload"][href$="/main.js"]');
if (main instanceof HTMLLinkElement) import(main.href);
else document.body.textContent = "Serve the playground with protonet_demo.launch or mount.";
