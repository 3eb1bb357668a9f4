// Starts Python in a worker, and hands it the page's requests one at a time.

import PYODIDE from "./pyodide_folder.js";

const site = (path) => new URL(`../${path}`, import.meta.url).href;

async function bytesOf(response) {
  const { ok, url, status } = await response;
  if (!ok) throw new Error(`${url} could not be fetched (${status})`);
  return (await response).arrayBuffer();
}

// Some hosts do not know the type of a .wasm file, and Pyodide waits for ever after a failure here.
WebAssembly.instantiateStreaming = (response, imports) =>
  bytesOf(response)
    .then((bytes) => WebAssembly.instantiate(bytes, imports))
    .catch(die);

function die(failure) {
  postMessage({ died: String(failure?.message ?? failure) });
  close();
}

async function start() {
  const indexURL = site(`../${PYODIDE}/`);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(indexURL + name)),
  );
  const [pyodide, archive] = await Promise.all([
    loadPyodide({
      indexURL,
      createPyodideModule,
      env: { PYTHONPATH: "/site", SKIRMISH_CACHE: "/site/cache" },
    }),
    bytesOf(fetch(site("python.zip"))),
  ]);
  pyodide.unpackArchive(archive, "zip", { extractDir: "/site" });
  pyodide.pyimport("importlib").invalidate_caches();
  const { Desk } = pyodide.pyimport("skirmishlang.playground.worker.dispatch");
  return Desk((news) => postMessage({ news }));
}

const desk = start().catch(die);

export async function answer({ request, json }) {
  try {
    postMessage({ reply: (await desk).answer(request, json) });
  } catch (failure) {
    die(failure);
  }
}
