// Has the site kept on this device, so that it works with no network, and tells of a newer one.

import { onBoard } from "./checking.js";
import { button, element } from "./dom.js";
import { announce } from "./notices.js";

const EDITION = import.meta.url.split("/").at(-3);
const keeper = navigator.serviceWorker; // There is none on a site without https.
let [isAsked, isKept, news, installer] = [false, false, null, null];

// What Help says of it.
export function offlineState() {
  const words = !keeper
    ? "This browser cannot keep the playground for use with no network. The site must have an https address."
    : isKept
      ? "The playground is kept on this device, and works with no network. To have it on a phone’s home screen, pick “Install” or “Add to Home Screen” in the browser’s menu."
      : "The playground is not yet kept on this device, so for now it needs the network.";
  const install = installer && button("Install it", () => (install.remove(), installer.prompt()));
  return [element("p", { id: "offline" }, words), install].filter(Boolean);
}

function hear({ data: edition }) {
  isKept = true;
  if (edition === EDITION) return;
  news?.remove();
  news = announce("A newer playground is ready. Your work will be there too.", {
    offer: ["Reload", () => location.reload()],
  });
}

const sayHello = () => keeper.controller?.postMessage(EDITION);

if (keeper) {
  keeper.onmessage = hear;
  keeper.oncontrollerchange = sayHello;
  sayHello();
  // Not before the engine has started, so that its files are not fetched twice at once.
  onBoard(() => {
    if (!isAsked) keeper.register("keeper.js").catch(() => {}); // Help says that it is not kept.
    isAsked = true;
  });
  // An installed page may stay open for weeks. With no network there is nothing newer.
  document.addEventListener("visibilitychange", async () => {
    if (!document.hidden) (await keeper.ready).update().catch(() => {});
  });
}
addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installer = event;
});
