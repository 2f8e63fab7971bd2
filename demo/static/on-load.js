import(new URL("page/main.js", document.baseURI).href);
