// An exercise: an editor whose text is kept by the browser, and the commands as buttons.
import { indentWithTab } from "@codemirror/commands";
import { python as language } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import { box, button, download, element, Status } from "./dom";
import type { Python } from "./python";
import type { Work } from "./types";

export interface Exercise {
  name: string;
  stub: string;
}

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: [tags.string, tags.comment], class: "remark" },
  { tag: [tags.number, tags.function(tags.definition(tags.variableName))], class: "named" },
]);

export function mountExercise(
  node: HTMLElement,
  { name, stub }: Exercise,
  python: Python,
  play: (work: Work) => void,
) {
  const [status, saved] = [new Status(), new Status()];
  const verdict = element("pre", { className: "verdict", ariaLive: "polite" });
  const key = `scratchml exercise ${name}`;
  let level = 0; // of the last hint

  const stored = (action: (storage: Storage) => string | null | undefined) => {
    try {
      return action(localStorage);
    } catch {
      saved.complain("This browser will not keep your work. Download it before you leave.");
    }
  };
  const source = () => editor.state.doc.toString();
  const replace = (insert: string, userEvent?: string) =>
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert }, userEvent });
  const mayReplace = () =>
    source() === stub || confirm("Replace your work? Download it first if you want to keep it.");

  const ask = async (command: string, ...values: unknown[]) => {
    if (!stop.hidden) return;
    stop.hidden = false;
    status.say("Working…");
    verdict.textContent = "";
    try {
      verdict.textContent = await python.call(status, command, name, source(), ...values);
      status.say();
    } catch (error) {
      status.complain(error);
    }
    stop.hidden = true;
  };
  const check = () => {
    level = 0;
    ask("check");
    return true;
  };
  const stop = Object.assign(
    button("Stop", () => python.stop()),
    { hidden: true },
  );
  const chooser = element("input", { type: "file", accept: ".py", hidden: true });
  chooser.onchange = async () => {
    const text = await chooser.files?.[0]?.text();
    if (text !== undefined && mayReplace()) replace(text);
    chooser.value = "";
  };

  const editor = new EditorView({
    doc: stored((storage) => storage.getItem(key)) ?? stub,
    extensions: [
      keymap.of([{ key: "Mod-Enter", run: check }, indentWithTab]),
      basicSetup,
      language(),
      indentUnit.of("    "),
      syntaxHighlighting(COLOURS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": `${name}.py` }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        // Saving another tab's text back could undo what has been typed there since.
        const isOwn = docChanged && !transactions.some((change) => change.isUserEvent("follow"));
        if (isOwn) stored((storage) => void storage.setItem(key, source()));
      }),
    ],
  });
  // Follow another tab, or this one would later save its old text over that tab's work.
  const follow = () => {
    const text = stored((storage) => storage.getItem(key));
    if (typeof text === "string" && text !== source()) replace(text, "follow");
  };
  window.addEventListener("storage", (event) => event.key === key && follow());
  window.addEventListener("pageshow", (event) => event.persisted && follow());

  const buttons = box(
    "buttons",
    button("Check", check),
    button("Hint", () => stop.hidden && ask("hint", ++level)),
    stop,
    button("Run the playground on my code", () => play({ name, source: source() })),
    button("Download", () => download(`${name}.py`, source())),
    button("Open", () => chooser.click()),
    button("Start again", () => mayReplace() && replace(stub)),
  );
  const help = box("help", "Ctrl+Enter checks. Esc and then Tab leaves the editor.");
  node.append(editor.dom, help, saved.node, buttons, chooser, status.node, verdict);
}
