// The service worker. The build puts `SITE` before this: the edition, and each file's hash.
//
// An edition is kept whole or not at all. All but a few of its files have the edition in their
// address, so a tab that is still open on an older one never gets a newer file.

const PREFIX = `skirmishlang ${registration.scope} `;
const OWN = PREFIX + SITE.edition;
const addressOf = (path) => new URL(path, registration.scope).href;

async function fetched(path, integrity) {
  // The browser may have the file already, or only a part of it from during an upload.
  const afresh = () => fetch(path, { integrity, cache: "reload" });
  const response = await (integrity ? fetch(path, { integrity }).catch(afresh) : afresh());
  if (!response.ok) throw new Error(`${path} could not be fetched`);
  // A browser refuses to open a page from an answer that was redirected.
  return new Response(await response.blob(), { headers: response.headers });
}

async function keep() {
  // Some hosts add to a page, so it is known by its edition and not by its hash.
  const page = await fetched("index.html");
  if (!(await page.clone().text()).includes(SITE.edition)) throw new Error("an upload is under way");
  const files = await Promise.all(
    Object.entries(SITE.files).map(async ([path, integrity]) => {
      const earlier = path.includes("/") && (await caches.match(path));
      return [path, earlier || (await fetched(path, integrity))];
    }),
  );
  const cache = await caches.open(OWN);
  await Promise.all([...files, ["index.html", page]].map((each) => cache.put(...each)));
  await skipWaiting();
}

async function answer(request) {
  const address = request.url.split(/[?#]/)[0];
  const wanted = address === registration.scope ? addressOf("index.html") : address;
  const own = await caches.match(wanted, { cacheName: OWN });
  return own ?? (await caches.match(wanted)) ?? fetch(request);
}

// Earlier editions go once no tab can be using them. A later one is still being fetched.
async function greet({ data: edition, source }) {
  source.postMessage(SITE.edition);
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  const ours = tabs.filter(({ url }) => url.startsWith(registration.scope));
  if (edition !== SITE.edition || ours.length > 1) return;
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const earlier = names.slice(0, Math.max(0, names.indexOf(OWN)));
  await Promise.all(earlier.map((name) => caches.delete(name)));
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(greet(event)));
addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(registration.scope))
    event.respondWith(answer(event.request));
});
