// A CodeMirror editor that takes the place of a cell's static code, at the same size.
import { find } from "./dom.js";

/**
 * @typedef {import("./libraries.js").CodeMirror} CodeMirror
 * @typedef {import("./python-text.js").BrokenCode} BrokenCode
 * @typedef {import("@codemirror/state").Extension} Extension
 * @typedef {{ text: string, label: string, onEdit: (text: string) => void, onRun: () => void }} Options
 */

/** The room to keep between the caret and the run bar, in pixels. */
const CARET_MARGIN = 8;

/** @type {Extension | undefined} */
let sharedExtensions;

/** @param {CodeMirror} cm */
function makeSharedExtensions(cm) {
  const { tags } = cm;
  // The same classes as Pygments gives the static code.
  const colours = cm.HighlightStyle.define([
    { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
    { tag: [tags.string, tags.escape], class: "s" },
    { tag: tags.number, class: "mi" },
    { tag: tags.comment, class: "c1" },
    { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
    { tag: tags.definition(tags.className), class: "nc" },
  ]);
  return [
    cm.pythonLanguage,
    cm.syntaxHighlighting(colours),
    cm.indentUnit.of("    "),
    cm.indentOnInput(),
    cm.bracketMatching(),
    cm.history(),
    cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, cm.indentWithTab]),
    // The header and the run bar cover the top of the window.
    cm.EditorView.scrollMargins.of(() => ({
      top: find(document, ".run-bar").getBoundingClientRect().bottom + CARET_MARGIN,
    })),
  ];
}

export class Editor {
  #cm;
  #view;
  #extensions;
  #isSettingText = false;
  /** @type {BrokenCode | undefined} */
  #broken;
  /** @type {import("@codemirror/state").EditorState | undefined} Put aside during a break. */
  #learnersState;

  /**
   * @param {CodeMirror} cm
   * @param {HTMLElement} place
   * @param {Options} options
   */
  constructor(cm, place, { text, label, onEdit, onRun }) {
    sharedExtensions ??= makeSharedExtensions(cm);
    const run = () => {
      onRun();
      return true;
    };
    this.#cm = cm;
    this.#extensions = [
      cm.keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
      ]),
      sharedExtensions,
      cm.EditorView.contentAttributes.of({
        "aria-label": `${label}. Shift+Enter runs it. Escape, then Tab, leaves it.`,
        tabindex: "0",
      }),
    ];
    const reportEdits = cm.EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged && !this.#isSettingText) onEdit(state.doc.toString());
    });
    this.#view = new cm.EditorView({ doc: text, extensions: [this.#extensions, reportEdits] });

    const hadFocus = place.contains(document.activeElement);
    place.replaceChildren(this.#view.dom);
    if (hadFocus) this.#view.focus();
  }

  /**
   * Show the learner's text, or a broken version that cannot be edited.
   * @param {string} text
   * @param {BrokenCode} [broken]
   */
  show(text, broken) {
    if (broken !== this.#broken) this.#switchTo(broken);
    if (!broken) this.#setText(text);
  }

  /**
   * A break has an editor state of its own, so it never enters the learner's undo history.
   * @param {BrokenCode | undefined} broken
   */
  #switchTo(broken) {
    this.#broken = broken;
    const learnersState = this.#learnersState ?? this.#view.state;
    this.#learnersState = broken ? learnersState : undefined;
    this.#view.setState(broken ? this.#lockedState(broken) : learnersState);
  }

  /** @param {BrokenCode} broken */
  #lockedState({ text, changed }) {
    const { Decoration, EditorState, EditorView } = this.#cm;
    const highlight = Decoration.mark({ class: "changed" });
    const notEmpty = changed.filter(({ from, to }) => to > from);
    const highlights = Decoration.set(notEmpty.map(({ from, to }) => highlight.range(from, to)));
    return EditorState.create({
      doc: text,
      extensions: [
        this.#extensions,
        EditorState.readOnly.of(true),
        EditorView.decorations.of(highlights),
      ],
    });
  }

  /**
   * Replace the text in one step, which Ctrl+Z undoes.
   * @param {string} text
   */
  #setText(text) {
    const { state } = this.#view;
    if (state.doc.eq(state.toText(text))) return;
    this.#isSettingText = true;
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert: text },
      annotations: this.#cm.isolateHistory.of("full"),
    });
    this.#isSettingText = false;
  }
}
