// Lets the owner choose the rule and the edges, and says what the gardener does under each rule.

import { change, offerUndo, unsettled } from "./api.js";
import { $, aside, choice, fill } from "./dom.js";
import { tell } from "./notice.js";
import { onState, wall } from "./wall.js";
import { LIFE, RULES } from "./words.js";

const EDGES = [
  ["wrap", "Edges join up", "What leaves on one side comes back on the other."],
  ["dead", "Edges are walls", "Nothing lives beyond them."],
];
const USUAL_CARE = "keeps the wall lively, by adding a few cells about once an hour.";
const CARE = {
  daynight: "starts a fresh board when one fades or fills, often within minutes.",
  maze: "starts a fresh board each time that the maze has filled the wall.",
  seeds: "has nothing to do, since this rule never settles.",
};

async function changeLaws(values) {
  const before = wall.state;
  const after = await change(values);
  if (!after || (after.rule_code === before.rule_code && after.edges === before.edges)) return;
  if (after.showing) return tell("Changed for what you are watching, until you go back to the wall.");
  const care = after.gardener && CARE[after.rule_name];
  offerUndo(care ? `The gardener now ${care}` : "Changed. The board as it was is kept.");
}

const ownRule = () => (wall.state.rule_name ? "" : wall.state.rule_code);

$("edges").append(...EDGES.map(([edges, title, line]) => choice("edges-choice", edges, title, aside(line))));
$("edges").onchange = ({ target }) => changeLaws({ edges: target.value });
$("named-rules").onchange = ({ target }) => changeLaws({ rule: target.value });
$("own-rule").onchange = async ({ target }) => {
  if (target.value.trim()) await changeLaws({ rule: target.value.trim() });
  target.value = ownRule();
};

function whyNoBlooms({ gardener, can_bloom: canBloom, rule_code: rule }) {
  if (!canBloom) return rule === LIFE ? "A wall of this size does not bloom by itself." : "The wall blooms by itself only under Life.";
  return gardener ? "" : "The wall blooms by itself only while the gardener is on.";
}

$("blooms").onchange = ({ target }) => change({ blooms: target.checked });

onState((state) => {
  const { rule = state.rule_name, edges = state.edges, blooms = state.blooms } = unsettled();
  Object.assign($("blooms"), { checked: blooms && !whyNoBlooms(state), disabled: Boolean(whyNoBlooms(state)) });
  $("blooms-text").textContent = whyNoBlooms(state) || "The gardener clears the wall a few times a day, and it opens like a flower.";
  fill($("named-rules"), state.rules, (name) => choice("rule-choice", name, RULES[name]?.title ?? name, aside(RULES[name]?.line ?? "")));
  for (const radio of $("rules").querySelectorAll("[type=radio]")) radio.checked = [rule, edges].includes(radio.value);
  if (document.activeElement !== $("own-rule")) $("own-rule").value = ownRule();
  $("gardener-text").textContent = `It ${CARE[state.rule_name] ?? USUAL_CARE}`;
});
