// Games by post. A letter goes out as a link or a file, and finds its own game when it comes in.

import { closeDialog, closing, openDialog, tile, tiles, waitFor } from "./dialog.js";
import { button, byId, download, element } from "./dom.js";
import { faint, labelled, openForm, pickFiles, select, textBox } from "./forms.js";
import { allGames, keptGames } from "./games.js";
import { enterMatch, resume } from "./lobby.js";
import { command, onOffer } from "./match.js";
import { listMistakes } from "./notices.js";
import { desk, Refusal } from "./python.js";
import { showPane } from "./tabs.js";

const LONG_LINK = 2000; // Some chat programs take no more letters in a message.
const copiesOf = (game, games = allGames().kept) => games.filter(({ post }) => post?.game === game);

// Sending

async function send({ post }) {
  const isAhead = (copy) => copy.post.side === post.side && copy.post.letters > post.letters;
  if (copiesOf(post.game).some(isAhead))
    throw Refusal.saying(
      "Another tab has sent this go already.",
      "Leave this game, and open the one that is further on.",
    );
  const { view, isKept } = await command("send");
  await showLetter(view, view.post.last_sent, isKept);
}

async function showLetter({ post, title }, number, isKept = true) {
  const { name, text, fragment } = await desk.ask("match.letter", { number });
  const link = fragment && new URL(`#${fragment}`, location).href;
  const field = link && textBox("link", { readOnly: true, value: link, ariaLabel: "The link" });
  const copy = async ({ target }) => {
    field.select();
    try {
      await navigator.clipboard.writeText(link);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Copy it from the box"; // A site without https has no clipboard.
    }
  };
  const saveGame = async () => download(`${title}.log`, await desk.ask("match.log"));
  openDialog(
    `Letter ${number}`,
    !isKept && [
      element("p", { className: "outdated" }, "This browser has not kept your game."),
      button("First save the game as a file", saveGame),
    ],
    element("p", {}, `Send it to ${post.others}, in any way you like. The page sends nothing.`),
    link && element("div", { className: "field" }, field),
    element(
      "p",
      { className: "row" },
      link && button("Copy the link", copy, "primary"),
      button("Save as a file", () => download(name, text), link ? "" : "primary"),
    ),
    faint(
      link?.length > LONG_LINK && "It is a long link. If a chat program cuts it, send the file. ",
      "A friend who plays at the command line needs the file.",
    ),
  );
}

function offerToSendAgain(view) {
  const { letters, last_sent } = view.post;
  const numbers = Array.from({ length: letters }, (_, n) => letters - n);
  const which = select("number", [
    ...numbers.map((n) => [n, `Letter ${n}${n === last_sent ? ", your latest" : ""}`]),
    ["all", "All of them, for a player who has lost their game"],
  ]);
  which.value = last_sent ?? letters;
  openForm("Send again", [labelled("Which", which)], "Get it", async ({ number }) => {
    if (number !== "all") return showLetter(view, Number(number));
    const { name, text } = await desk.ask("match.letter", { number: letters, with_earlier: true });
    download(name, text);
  });
}

// Standing orders

const SORTS = {
  interrupts: () => "All that I am asked in another’s go",
  choice: (words) => `The choice of ${words}`,
  action: (words) => `The offer of ${words}`,
  phase: (words) => `All of the phase ${words}`,
};

async function offerStandingOrders() {
  const { orders, leavable, tactics } = await desk.ask("match.standing");
  const change = async (...given) => {
    const { view } = await command(...given);
    if (view.refusal) throw Refusal.saying(view.refusal);
    await offerStandingOrders();
  };
  const order = ({ text, key }) =>
    element(
      "li",
      {},
      element("code", {}, text),
      " ",
      button("Withdraw", closing(() => change("keep", { name: key })), "link"),
    );
  const whats = leavable.map(({ name, words, sort }) => [name, SORTS[sort](words)]);
  const bots = tactics.filter((each) => each !== "standard").map((it) => [it, `“${it}” tactics`]);
  openForm(
    "Standing orders",
    [
      faint(
        "A question that comes while another player has the game costs two letters, unless you leave it to tactics. Orders go out with your next letter.",
      ),
      orders.length > 0 && element("ul", {}, orders.map(order)),
      labelled("Leave", select("what", whats)),
      labelled("to", select("bot", [["", "the standard bot"], ...bots])),
      labelled(
        "My own lines, for a choice or an offer",
        textBox("lines", { placeholder: "never, or prefer nearest" }),
      ),
    ],
    "Give the order",
    ({ what, bot, lines }) =>
      change("leave", { text: `${what}${bot && ` to ${bot}`}${lines.trim() && `: ${lines}`}` }),
  );
}

onOffer((view) => {
  const { post } = view;
  if (!post) return [];
  const isWaiting = post.holder !== post.side;
  return [
    post.can_send && {
      title: "Send",
      words: "Ends your go, and gives the link to send.",
      task: () => send(view),
      isDue: true,
    },
    isWaiting &&
      post.holder && {
        title: "Open a letter",
        words: "From a file, or a link that you paste.",
        task: offerToOpen,
        isDue: true,
      },
    post.letters > 0 && {
      title: "Send again",
      words: "Any letter so far, as a link or a file.",
      task: () => offerToSendAgain(view),
      isDue: isWaiting,
    },
    post.holder && {
      title: "Standing orders",
      words: "Leave questions to tactics while you are away.",
      task: offerStandingOrders,
      isDue: post.can_send && !view.is_over,
    },
  ];
});

// Taking

function offerToOpen() {
  const box = element("textarea", { name: "text", rows: 4, required: true, spellcheck: false });
  const take = (files, signal) => receive(files.map(({ text }) => text), signal);
  const fromFiles = () => pickFiles(take, true);
  openForm(
    "Open a letter",
    [button("From a file…", fromFiles), labelled("Or paste its link or its text", box)],
    "Open it",
    ({ text }, signal) => receive([text], signal),
  );
}

// `onKept` is called once the letters are safe in a game.
export const openLetters = (texts, onKept) =>
  waitFor("Opening the letter", (signal) => receive(texts, signal, onKept));

async function receive(texts, signal, onKept = () => {}) {
  const { game, number, sender, sides } = await desk.ask("match.post.envelope", { texts });
  if (signal.aborted) return;
  const take = async (request, given, copy) => {
    showPane("play");
    const { view, isKept } = await enterMatch(request, { texts, ...given }, copy);
    if (isKept) onKept();
    showNews(view, `Letter ${number}, from ${sender}`, !copy);
  };
  const joining = sides.map((side) =>
    tile(`Play ${side}`, "Makes your own copy of the game.", () => take("match.post.join", { side })),
  );
  const copies = copiesOf(game);
  if (!copies.length) {
    if (copiesOf(game, allGames().deleted).length && !sides.length)
      throw Refusal.saying("You have deleted this letter’s game.", "Restore it under Play first.");
    if (!sides.length)
      throw Refusal.saying(
        `This is letter ${number} of a game that is not in this browser.`,
        "Open it where you played your last go, or first open your saved game here. If that is lost, ask for all the letters with “Send again”.",
      );
    if (sides.length === 1) return take("match.post.join", { side: sides[0] });
    return openDialog("Which side is yours?", tiles("", joining));
  }
  // There are several if two tabs have played on, or if two players share this browser.
  const theirs = copies.filter(({ post }) => post.side !== sender);
  let refused = null;
  for (const copy of theirs.length ? theirs : copies) {
    try {
      return await take("match.post.take", { log: copy.log }, copy);
    } catch (failure) {
      if (!(failure instanceof Refusal)) throw failure;
      refused ??= { failure, copy };
    }
  }
  const { failure, copy } = refused;
  const goOn = () => (onKept(), void resume(keptGames.read(copy.id) ?? copy));
  const free = joining.filter((_, n) => !copies.some(({ post }) => post.side === sides[n]));
  openDialog(`Letter ${number}`, tiles("", [tile("Go to the game", copy.note, goOn), ...free]));
  listMistakes(byId("dialog-mistakes"), failure.mistakes);
}

function showNews({ title, story, post }, heading, isNew) {
  const lines = story.map(({ kind, text }) => element("li", { className: kind }, text));
  const news = element("ol", { id: "news", tabIndex: 0, ariaLabel: "What happened" }, lines);
  openDialog(
    heading,
    element("p", {}, `${title}. You play ${post.side}.`),
    lines.length > 0 && news,
    [...post.notes, ...(isNew ? post.foreword : [])].map((each) => faint(each)),
    button("To the board", closeDialog, "primary"),
  );
}

byId("open-letter").onclick = offerToOpen;
