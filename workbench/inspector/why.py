"""The Why page: what drove the action or a node, and what would change it."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from core.explanation.ancestry import ends
from core.explanation.decision import Explanation, ranking
from core.games.contract import RUNNING
from core.words import count
from workbench.drawing.canvas import LARGE, figure, fitness_figure, signed, text_width
from workbench.drawing.names import action_name
from workbench.drawing.sheet import Button, Line, Sheet
from workbench.drawing.sources import title
from workbench.inspector.page import Page
from workbench.model.selection import CHAMPION
from workbench.panels.view import is_baseline

_MOST_OUTPUTS, _MOST_LINKS = 6, 40
_CHOICES = {
    "rhneat": "The genome with the best rollout chooses the action.",
    "rhea": "RHEA has no network. It plays the first move of its fittest plan.",
    "mcts": "MCTS has no network. It plays the first move that it tried most often in this tick; "
    "the latest rollouts are counted below.",
    "random": "Random play has no reasons.",
}
_INPUTS = (
    "What each input added, by all ways through the network. Blue is for, and orange against. "
    "The rows add up to the total."
)
_LINKS = (
    "Weight × the value at its start, and for a link into a hidden node × how much of that node's "
    "sum gets through."
)


class WhyPage(Page):
    hint = "Click the action in the Game panel, or any node, to see what drove it."
    pause: ClassVar = 0.1

    def draw(self, sheet: Sheet) -> None:
        if (why := self.case.explanation) is None:
            self._draw_without_network(sheet)
            return
        self._draw_answer(sheet, why)
        self._draw_outputs(sheet, why)
        self._draw_inputs(sheet, why)
        self._draw_links(sheet, why)
        self._draw_rollouts(sheet)

    def _name(self, why: Explanation, node: int) -> str:
        genome = why.thought.genome
        return self.gene_name(genome, (int(genome.nodes["id"][node]),))

    def _draw_answer(self, sheet: Sheet, why: Explanation) -> None:
        case, thought, name = self.case, why.thought, self._name(why, why.node)
        if why.rival is None:
            sheet.title(name)
            words = f"Its value is {figure(thought.values[why.node])}"
            if why.node >= thought.input_count:
                words += f": the {thought.activation} of its sum, {signed(thought.sums[why.node])}"
            words += "."
        else:
            rival = self._name(why, why.rival)
            whole = f"Why {name}, not {rival}?"
            sheet.title(whole if text_width(whole, LARGE, True) < sheet.width else f"Why {name}?")
            words = f"Its {'sum' if thought.compares_sums else 'value'} is "
            words += f"{abs(why.trace.total):.3g} above that of {rival}."
            if why.trace.total <= 0:
                value = figure(thought.values[why.node])
                words = f"It ties with {rival} at {value}, and the first of equals is played."
        heading, decision = case.selection.subject(case.moment)[0], case.moment.decision
        if decision and decision.by_player:
            words += f" You played {action_name(case.setup.actions[decision.action])} yourself."
        elif heading != CHAMPION:
            words += f" This is genome #{thought.genome.head['id']}, not the champion."
        sheet.say(words, sheet.theme.text, lines=2)

        if why.altered is None:
            sheet.say(
                "Untick a row, or click a lit sprite, patch or link, to see what would happen "
                "without it. The run pauses, and is not changed.", lines=3,
            )  # fmt: skip
            return
        top = sheet.y
        sheet.say(self._consequence(why), sheet.theme.warning)
        tip = "Bring back all that is masked or disabled."
        sheet.buttons([Button("Restore all", tip, self.choosing(case.selection.restored()))])
        sheet.y = max(sheet.y, top + 48)  # the rows stay under the mouse

    def _consequence(self, why: Explanation) -> str:
        assert why.altered is not None
        first = why.thought.input_count
        if not why.is_contest:
            node = why.node if why.node >= first else first + why.choice
            before, after = (figure(each.values[node]) for each in (why.thought, why.altered))
            return f"{self._name(why, node)} would go from {before} to {after}."
        verb = "still be" if why.altered_choice == why.choice else "change to"
        return f"The action would {verb} {self._name(why, first + why.altered_choice)}."

    def _draw_outputs(self, sheet: Sheet, why: Explanation) -> None:
        thought, first, selection = why.thought, why.thought.input_count, self.case.selection
        order = ranking(thought, self.case.setup)
        by_sum = why.is_contest and thought.compares_sums
        scores, altered = (
            (each.sums if by_sum else each.values)[thought.outputs]
            for each in (thought, why.altered or thought)
        )
        shown = list(range(len(order)))
        if len(order) > _MOST_OUTPUTS and why.is_contest:
            wanted = {why.choice, why.altered_choice, (why.rival or first + why.choice) - first}
            shown = sorted(order, key=lambda each: each not in wanted)[:_MOST_OUTPUTS]
            shown.sort(key=order.index)
        note = ("sum" if by_sum else "value") + " → without" * bool(why.altered)
        sheet.heading("Outputs", note, "The highest is played." * why.is_contest)
        notes = {why.altered_choice: "would be played", why.choice: "highest"}
        largest = max(np.abs(scores).max(), 1e-9 if by_sum else 1)
        for output in shown:
            node, numbers = first + output, signed(scores[output])
            numbers += f" → {signed(altered[output])}" * (signed(altered[output]) != numbers)
            line = Line(
                self._name(why, node), numbers, scores[output] / largest, "Click to explain it.",
                self.choosing(selection.asking(node)), bold=node == why.node,
            )  # fmt: skip
            if why.is_contest:
                rival = None if output == why.choice else output
                tip = f"Value {figure(thought.values[node])}. Click to ask why"
                line = replace(
                    line, tip=tip + ("." if rival is None else " not this one."),
                    click=self.choosing(selection.asking(rival=rival)), note=notes.get(output, ""),
                )  # fmt: skip
            sheet.line(line)

    def _draw_inputs(self, sheet: Sheet, why: Explanation) -> None:
        trace, selection, scene = why.trace, self.case.selection, why.scene
        masked = selection.question.masked
        shares = {each: why.share(each) for each in why.sources}
        linked = set(why.thought.genome.links["source"][trace.leading].tolist()) | {why.node}
        shown = [each for each in shares if linked & set(each.inputs) or each.name in masked]
        largest = max(map(abs, [*shares.values(), trace.memory, trace.rest])) or 1.0
        sheet.heading("Inputs", f"total {signed(trace.total)}", _INPUTS)
        for source in sorted(shown, key=lambda each: -abs(shares[each])):
            parts = (
                f"{scene.input_names[place]} reads {figure(scene.inputs[place])}, "
                f"and gives {signed(trace.inputs[place])}"
                for place in source.inputs
            )
            strongest = max(source.inputs, key=lambda place: abs(trace.inputs[place]))
            sheet.line(Line(
                source.name, signed(shares[source]), shares[source] / largest,
                "\n".join([title(source), *parts]), self.choosing(selection.asking(strongest)),
                source.name not in masked, self.choosing(selection.masking(source.name)),
                note=source.sprite,
            ))  # fmt: skip
        others = (
            ("memory", trace.memory, "What hidden and output nodes held a tick ago."),
            ("resting level", trace.rest, "Biases, and what hidden nodes give at a sum of 0."),
        )
        for name, share, tip in others:
            if abs(share) > 1e-6:
                sheet.line(Line(name, signed(share), share / largest, tip))
        if not trace.leading.any():
            is_input = why.node < why.thought.input_count
            sheet.say(f"No enabled link {'leaves it' if is_input else 'leads there'}.")

    def _draw_links(self, sheet: Sheet, why: Explanation) -> None:
        genome, shares, selection = why.thought.genome, why.trace.links, self.case.selection
        order = np.argsort(-np.abs(shares), kind="stable")
        order = order[(why.trace.leading | why.cut)[order]]
        shown = order[(np.arange(len(order)) < _MOST_LINKS) | why.cut[order]]
        if not len(shown):
            return
        note = f"the strongest {len(shown)} of {len(order)}" * (len(shown) < len(order))
        sheet.heading("Links", note, _LINKS)
        largest = np.abs(shares).max() or 1.0
        for place in shown.tolist():
            nodes, link = ends(genome, place), genome.links[place]
            sheet.line(Line(
                self.gene_name(genome, nodes), signed(shares[place]), shares[place] / largest,
                f"Weight {figure(link['weight'])}, innovation {link['innovation']}.\n"
                "Click to explain the node at its start.",
                self.choosing(selection.asking(nodes[0])), not why.cut[place],
                self.choosing(selection.cutting(int(link["innovation"]))),
            ))  # fmt: skip

    def _draw_without_network(self, sheet: Sheet) -> None:
        setup, moment, selection = self.case.setup, self.case.moment, self.case.selection
        heading, genome = selection.subject(moment)
        decision = moment.decision
        if moment.scene is None:
            sheet.canvas.message(self.hint)
        elif moment.scene.outcome != RUNNING:
            sheet.canvas.message("The episode has ended. Step back to see its last action.")
        elif decision and decision.by_player and genome is None:
            sheet.canvas.message("You played this action yourself.")
        elif is_baseline(setup):
            sheet.title(
                f"Why {action_name(setup.actions[decision.action])}?" if decision else "Why?"
            )
            usual = "This planner has no network."
            sheet.say(_CHOICES.get(str(setup.settings["run.agent"]), usual))
            self._draw_rollouts(sheet)
        elif heading == CHAMPION:
            sheet.canvas.message("The record does not hold enough to repeat this network's step.")
        else:
            sheet.say(
                "This genome did not play here, and what it would do cannot be worked out: it "
                "either has other inputs, or depends on a memory of its own episode."
            )
            tip = "Explain the action that was played."
            sheet.buttons([Button("Show the champion", tip, self.choosing(selection.of_action()))])

    def _draw_rollouts(self, sheet: Sheet) -> None:
        """What the planner found out about each action."""
        setup, moment = self.case.setup, self.case.moment
        if (population := moment.population) is None or (rollouts := population.rollouts) is None:
            return
        played = rollouts.lengths > 0
        tip = _CHOICES.get(str(setup.settings["run.agent"]), "")
        sheet.heading("Rollouts by first move", "best fitness", tip)
        for action, name in enumerate(setup.actions):
            if len(fitness := population.fitness[played & (rollouts.actions[:, 0] == action)]):
                sheet.line(Line(
                    action_name(name), fitness_figure(fitness.max()), len(fitness) / played.sum(),
                    f"Mean fitness {fitness_figure(fitness.mean())}. The bar is their share of "
                    f"generation {population.number:,}.", note=count(len(fitness), "rollout"),
                    bold=moment.decision is not None and moment.decision.action == action,
                ))  # fmt: skip
