import(new URL("page/shell/main.js", document.baseURI).href);
