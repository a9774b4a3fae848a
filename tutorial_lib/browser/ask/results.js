// Draws what Ask found, and what the tutor wrote. All of it stays text.
/** @import { AskResult, Passage } from "../types/messages.js" */
import { counted, make, siteUrl } from "../page/dom.js";

/**
 * A question with its result. `model` is the tutor's name, if the tutor was asked.
 * @typedef {AskResult & { question: string, model?: string }} Asked
 */

/**
 * One line on how it went, which a screen reader also announces.
 * @param {Asked} asked
 */
export function summaryOf({ passages, answer, model }) {
  if (answer !== undefined) return `${model} wrote this. It can be wrong.`;
  if (model) return "The tutor gave no answer.";
  if (passages.length === 0) return "The course does not cover this.";
  return `A search, not a model, found ${counted(passages.length, "section")}.`;
}

/** @param {Asked} asked */
export function resultsOf({ question, searchedFor = question, passages, answer, problem, model }) {
  const isFromTheTutor = answer !== undefined;
  /** @type {HTMLElement[]} */
  const nodes = [];
  if (problem) nodes.push(make("p", { className: "problem" }, problem));
  if (isFromTheTutor) nodes.push(make("p", { className: "tutor-answer" }, ...withCode(answer)));
  if (passages.length > 0) {
    if (searchedFor !== question) nodes.push(make("p", {}, `Searched for: ${searchedFor}`));
    nodes.push(make("ol", {}, ...passages.map((passage) => listItem(passage, isFromTheTutor))));
  } else if (!model) {
    nodes.push(make("p", {}, "The search can miss. If you think that it has, try other words."));
  }
  return nodes;
}

/**
 * Text between backticks is set as code. No other markup is obeyed.
 * @param {string} text
 */
function withCode(text) {
  const pieces = text.split(/`+([^`]+)`+/);
  return pieces.map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));
}

/**
 * @param {Passage} passage
 * @param {boolean} isASource The tutor cites its sources by their numbers.
 */
function listItem({ number, page, heading, url, excerpt }, isASource) {
  const link = make("a", { href: siteUrl(url) }, heading.replace(/^\d+\. /, ""));
  const lesson = url.match(/^notebooks\/0*(\d+)/)?.[1];
  const place = make("small", {}, lesson ? `Lesson ${lesson}: ${page}` : page);
  if (isASource) return make("li", {}, `[${number}] `, link, place);
  return make("li", {}, link, place, make("p", {}, excerpt));
}
