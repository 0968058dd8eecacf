// A playground: the points, the controls, a run, and the ways in and out.
import { Board } from "./board";
import { chart } from "./chart";
import { box, button, element, labelled, Status } from "./dom";
import { Python } from "./python";
import { Run } from "./run";
import type { Control, Frame, Opening, Points, State, Work } from "./types";

const PREFIX = "#playground-";
const TABLES = {
  curve: "a column of numbers, and the target last",
  classes: "two columns of numbers, and the class last",
  cloud: "two columns of numbers",
};

export class Playground {
  private readonly python = new Python(30);
  private readonly status = new Status();
  private readonly controls = box("controls");
  private readonly side = box("side");
  private readonly drawer = box("drawer");
  private readonly banner = box("banner");
  private readonly board: Board;
  private readonly run: Run;
  private state: State;
  private frame: Frame;
  private sample: string;
  private work: Work | null = null;
  private timer = 0;

  constructor(
    private readonly node: HTMLElement,
    private readonly opening: Opening,
  ) {
    [this.state, this.frame] = [structuredClone(opening.state), opening.frame];
    [this.sample] = Object.keys(opening.samples);
    this.board = new Board(opening.kind, this.state, this.frame, () => {
      if (this.sample) {
        this.sample = "";
        this.layControls();
      }
      this.changed();
    });
    const start = () => this.call<Frame>("start", this.state, this.work);
    this.run = new Run(this.python, this.status, this.frame, start, (frame) => this.draw(frame));
    const actions = box(
      "buttons actions",
      button("Clear", () => {
        this.sample = "";
        this.load({ ...this.state.points, rows: [] });
      }),
      button("Paste a table", () => this.askForTable()),
      button("Copy as Python", () => this.attempt(() => this.copyAsPython())),
      button("Copy link", () => this.copy(this.remember())),
    );
    const stage = box("stage", this.board.node, this.run.node, this.status.node, this.controls);
    stage.append(this.side);
    node.append(element("p", {}, opening.advice), this.banner, stage, actions, this.drawer);
    this.status.say("Python loads when you first change something.");
    this.layControls();
    let width = 0;
    new ResizeObserver(() => {
      if (width !== node.clientWidth) requestAnimationFrame(() => this.draw(this.frame));
      width = node.clientWidth;
    }).observe(node);
    window.addEventListener("hashchange", () => this.attempt(() => this.restore()));
    this.attempt(() => this.restore());
  }

  /** Run on a student's functions, or with null on the library's. */
  use(work: Work | null) {
    this.node.scrollIntoView();
    return this.attempt(async () => {
      this.work = null;
      this.banner.replaceChildren();
      const said = await this.call<string>("use", work);
      if (work) {
        const back = button("Back to the library's", () => this.use(null));
        this.banner.append(said, back);
        Object.assign(this.state.settings, this.opening.exercises[work.name]);
      }
      this.work = work;
      this.load(this.state.points);
    });
  }

  private call<Result>(name: string, ...values: unknown[]) {
    return this.python.call<Result>(this.status, name, this.opening.name, ...values);
  }

  private attempt(action: () => Promise<unknown>) {
    return action().catch((error) => this.status.complain(error));
  }

  private load(points: Points) {
    this.state.points = points;
    this.board.load(this.state);
    this.layControls();
    this.changed();
  }

  private changed() {
    const before = this.frame;
    this.run.restart();
    // If the answer is slow to come, the point follows the pointer without it.
    setTimeout(() => this.frame === before && this.board.draw(), 70);
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.remember(), 300);
  }

  /** Without a frame, there is no model to show: only the points. */
  private draw(frame: Frame = { ...this.frame, marks: [], panels: [], numbers: {}, note: "" }) {
    this.frame = frame;
    const width = this.side.clientWidth;
    this.board.draw(frame);
    const numbers = Object.entries(frame.numbers).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    );
    const height = frame.panels.length > 1 ? 150 : 230;
    this.side.replaceChildren(
      element("dl", { className: "numbers" }, ...numbers),
      box("note", frame.note),
      ...frame.panels.map((panel) => chart(panel, width, height)),
    );
  }

  private layControls() {
    const focused = document.activeElement?.getAttribute("name");
    const options = Object.keys(this.opening.samples).map((name) => new Option(name));
    const own = element("option", { value: "", hidden: true }, "your own");
    const samples = element("select", { name: "points" }, own, ...options);
    const origin = this.opening.samples[this.sample];
    samples.value = this.sample;
    samples.onchange = () =>
      this.attempt(async () => {
        this.sample = samples.value;
        this.load(await this.call("sample", this.sample));
      });
    const controls = Object.entries(this.opening.controls).map((entry) => this.control(...entry));
    this.controls.replaceChildren(
      labelled(origin ? `Points (${origin})` : "Points", samples),
      ...controls,
    );
    this.controls.querySelector<HTMLElement>(`[name="${focused}"]`)?.focus();
  }

  private control(name: string, { label, options }: Control) {
    const shown = element("b");
    const input =
      typeof options[0] === "string"
        ? element("select", {}, ...options.map((text, k) => new Option(`${text}`, `${k}`)))
        : element("input", { type: "range", max: `${options.length - 1}` });
    const describe = () => {
      if (input.type === "range")
        shown.textContent = input.ariaValueText = `${this.state.settings[name]}`;
    };
    Object.assign(input, { name, value: options.indexOf(this.state.settings[name]) });
    input.oninput = () => {
      this.state.settings[name] = options[Number(input.value)];
      describe();
      this.changed();
    };
    describe();
    return labelled(element("span", {}, `${label} `, shown), input);
  }

  private askForTable() {
    const text = element("textarea", { rows: 6, spellcheck: false });
    const news = new Status();
    const take = async () => {
      const [points, note] = await this.call<[Points, string]>("paste", text.value);
      this.sample = "";
      this.load(points);
      news.say(note);
    };
    this.drawer.replaceChildren(
      labelled(`Paste cells from a spreadsheet, or CSV: ${TABLES[this.opening.kind]}.`, text),
      button("Use this table", () => take().catch((error) => news.complain(error))),
      news.node,
    );
    text.focus();
  }

  private async copyAsPython() {
    await this.copy(await this.call("export", this.state));
    this.status.say();
  }

  /** The text is shown as well, since a browser may refuse the clipboard. */
  private async copy(value: string) {
    const text = element("textarea", { value, rows: 6, readOnly: true });
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    this.drawer.replaceChildren(labelled(copied ? "Copied:" : "Copy this:", text));
    text.select();
  }

  /** Put the state in the address, and return that. */
  private remember() {
    const bytes = new TextEncoder().encode(JSON.stringify(this.state));
    const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const safe = code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    history.replaceState(null, "", PREFIX + safe);
    return location.href;
  }

  private async restore() {
    if (!location.hash.startsWith(PREFIX)) return;
    this.node.scrollIntoView();
    const code = location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    let given: unknown = null; // Python says what is wrong with it
    try {
      const bytes = Uint8Array.from(atob(code), (letter) => letter.charCodeAt(0));
      given = JSON.parse(new TextDecoder().decode(bytes));
    } catch {}
    [this.state, this.sample] = [await this.call<State>("restore", given), ""];
    this.load(this.state.points);
  }
}
