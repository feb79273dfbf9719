"""The Why page: what drove the action or a node, and what would change it."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from core.contracts.game import RUNNING
from core.contracts.method import PlannerMethod
from core.explanation.ancestry import ends
from core.explanation.decision import Explanation, ranking
from core.explanation.sources import Source, input_meaning
from core.runs.records import Setup
from core.words import count
from workbench.model.selection import CHAMPION
from workbench.panels.inspector.answer import answer, consequence, is_tied, stick_position, value_of
from workbench.panels.inspector.page import Page
from workbench.plots.buttons import Button
from workbench.plots.canvas import LARGE, figure, fitness_figure, signed, text_width
from workbench.plots.names import action_name, has_networks, is_searching, without_network
from workbench.plots.sheet import COLUMN, Line, Sheet
from workbench.plots.sources import contribution, share_figures, title

_MOST_OUTPUTS, _MOST_LINKS = 6, 40
_MOST_MEANINGS = 4  # of a source's inputs, in one tooltip
_NAME_WIDTH = 78.0  # the least that a table keeps for its rows' names
_INPUTS = (
    "What each input added, by all ways through the network. Blue raises the total, and orange "
    "lowers it. The rows add up to the total."
)
_INDIRECT = "It adds nothing to this total, but an output would be different without it."
_LINKS = (
    "Weight × the value at its start, and for a link into a hidden node × how much of that node's "
    "sum gets through."
)
_SEARCH = (
    "Chance has no part in this game, so a search takes the planner's place. The avatar waits "
    "until it finds a way to win, and then follows that."
)


def _how_it_chooses(setup: Setup) -> str:
    return setup.method.how_it_chooses if isinstance(setup.method, PlannerMethod) else ""


class WhyPage(Page):
    hint = "Click the action in the Game panel, or any node, to see what drove it."
    pause: ClassVar = 0.0  # it is read beside the game, so it must be of the same tick

    def draw(self, sheet: Sheet) -> None:
        if (why := self.case.explanation) is None:
            self._draw_without_network(sheet)
            return
        self._draw_answer(sheet, why)
        self._draw_outputs(sheet, why)
        if self.case.is_fleeting:
            sheet.y += 7
            sheet.say("Pause, or slow down to 2×, to see what each input and link gave.")
            return
        self._draw_inputs(sheet, why)
        self._draw_links(sheet, why)
        self._draw_rollouts(sheet)

    def _name(self, why: Explanation, node: int) -> str:
        genome = why.forward.genome
        return self.gene_name(genome, (int(genome.nodes["id"][node]),))

    def _draw_answer(self, sheet: Sheet, why: Explanation) -> None:
        case, forward, name = self.case, why.forward, partial(self._name, why)
        whole, words = answer(why, case.setup, name, case.selection.question.rival)
        is_long = why.choice is not None and text_width(whole, LARGE, True) >= sheet.width
        sheet.title(f"{whole.partition(', not ')[0]}?" if is_long and ", not " in whole else whole)
        heading, decision = case.selection.subject(case.moment)[0], case.moment.decision
        if case.setup.rates_moves and decision and why.nodes == (forward.input_count,):
            played = action_name(case.setup.actions[decision.action])
            words = f"Its highest rating went to {played}. {words}"
        if decision and decision.by_player:
            words += f" You played {action_name(case.setup.actions[decision.action])} yourself."
        elif heading != CHAMPION:
            is_own = decision is not None and decision.genome is forward.genome
            words += f" This is genome #{forward.genome.head['id']}"
            words += "." if is_own else ", which did not play here."
        sheet.say(words, sheet.theme.text, lines=2)

        if case.is_fleeting:
            return
        if why.altered is None:
            sheet.say(
                "Untick a row, or click a lit sprite, patch or link, to see what would happen "
                "without it. The run pauses, and is not changed.", lines=3,
            )  # fmt: skip
            return
        top = sheet.y
        sheet.say(consequence(why, case.setup, name), sheet.theme.warning)
        tip = "Bring back all that is masked or disabled."
        sheet.buttons([Button("Restore all", tip, self.choosing(case.selection.restored()))])
        sheet.y = max(sheet.y, top + 48)  # the rows stay under the mouse

    def _draw_outputs(self, sheet: Sheet, why: Explanation) -> None:
        forward, first, selection = why.forward, why.forward.input_count, self.case.selection
        order = ranking(forward, self.case.setup)
        by_sum = why.is_contest and forward.compares_sums
        scores, altered = (
            (each.sums if by_sum else each.values)[forward.outputs]
            for each in (forward, why.altered or forward)
        )
        shown = list(range(len(order)))
        if len(order) > _MOST_OUTPUTS and why.is_contest:
            wanted = {why.choice, why.altered_choice, (why.rival or why.nodes[0]) - first}
            shown = sorted(order, key=lambda each: each not in wanted)[:_MOST_OUTPUTS]
            shown.sort(key=order.index)
        note = ("sum" if by_sum else "value") + " → without" * bool(why.altered)
        rule = "The output with the highest value is chosen, or the first of equals."
        sheet.heading("Outputs", note, rule * why.is_contest)
        largest = max(np.abs(scores).max(), 1e-9 if by_sum else 1)
        for output in shown:
            node, numbers = first + output, signed(scores[output])
            numbers += f" → {signed(altered[output])}" * (signed(altered[output]) != numbers)
            tip = f"{value_of(why, node)}\nClick to "
            line = Line(
                self._name(why, node), numbers, scores[output] / largest, f"{tip}explain it.",
                self.choosing(selection.asking(node)), bold=why.nodes == (node,),
                note=self._effect(why, output),
            )  # fmt: skip
            if why.is_contest:
                rival = None if output == why.choice else output
                tip += "ask why." if rival is None else "ask why not this one."
                line = replace(line, tip=tip, click=self.choosing(selection.asking(rival=rival)))
            sheet.line(line)

    def _effect(self, why: Explanation, output: int) -> str:
        """What an output does in the game."""
        setup, decision = self.case.setup, self.case.moment.decision
        if why.is_contest:
            chosen = "first of equals" if is_tied(why, setup) else "chosen"
            return {why.altered_choice: "would be chosen", why.choice: chosen}.get(output, "")
        if why.choice is not None and why.altered_choice is not None:
            actions = why.choice, why.altered_choice
            return " → ".join(dict.fromkeys(stick_position(setup, at, output) for at in actions))
        if decision and decision.amounts is not None and decision.genome is why.forward.genome:
            return f"plays {signed(decision.amounts[output])}"
        return ""

    def _draw_inputs(self, sheet: Sheet, why: Explanation) -> None:
        """A column for each node that is explained, in as many tables as the width needs."""
        masked, is_single = self.case.selection.question.masked, len(why.nodes) == 1
        linked = set(why.forward.genome.links["source"][why.leading].tolist()) | set(why.nodes)
        figures = {each: share_figures(why, each) for each in why.sources}
        shown = [
            each
            for each in sorted(why.sources, key=lambda each: -abs(why.share(each)))
            if linked & set(each.inputs) or each.name in masked or set(figures[each]) != {"0"}
        ]
        rows = [(self._source_line(why, each), why.shares(each), figures[each]) for each in shown]
        others = (
            ("memory", "memory", "What hidden and output nodes held a tick ago."),
            ("resting level", "rest", "Biases, and what hidden nodes give at a sum of 0."),
        )
        for name, part, tip in others:
            shares = [getattr(trace, part) for trace in why.traces]
            if max(map(abs, shares)) > 1e-6:
                rows.append((Line(name, tip=tip), shares, list(map(signed, shares))))
        largest = max((abs(share) for _, shares, _ in rows for share in shares), default=0) or 1.0
        totals = [signed(trace.total) for trace in why.traces]
        sheet.heading("Inputs", f"total {totals[0]}" if is_single else "to each sum", _INPUTS)
        if is_single:
            for line, [share], [words] in rows:
                sheet.line(replace(line, figure=words, share=share / largest))
        else:
            rows.append((Line("sum", bold=True), [0.0] * len(totals), totals))
            fitting = max(int((sheet.width - _NAME_WIDTH) / COLUMN), 1)
            for start in range(0, len(totals), fitting):
                columns = range(start, min(start + fitting, len(totals)))
                sheet.column_heads([self._name(why, why.nodes[at]) for at in columns])
                for line, shares, texts in rows:
                    cells = [(texts[at], shares[at] / largest) for at in columns]
                    sheet.line(replace(line, columns=cells))
        if not why.leading.any():
            is_input = why.nodes[0] < why.forward.input_count
            sheet.say(f"No enabled link {'leaves it' if is_input else 'leads there'}.")

    def _source_line(self, why: Explanation, source: Source) -> Line:
        selection, scene, parts = self.case.selection, why.scene, [title(source)]
        for place in source.inputs:
            words = f"{scene.input_names[place]} reads {figure(scene.inputs[place])}"
            parts.append(words + f", and gives {signed(why.inputs[place])}" * (len(why.nodes) == 1))
            if len(source.inputs) <= _MOST_MEANINGS:
                parts.append(
                    input_meaning(scene.input_names[place], scene.input_names, self.case.setup)
                )
        if source.zones:
            parts.append(f"It also adds to {count(len(source.zones), 'zone')}, which count here.")
        if why.is_indirect(source):
            parts.append(_INDIRECT)
        strongest = max(source.inputs, key=lambda place: abs(why.inputs[place]))
        return Line(
            source.name, tip="\n".join(parts), click=self.choosing(selection.asking(strongest)),
            ticked=source.name not in selection.question.masked,
            toggle=self.choosing(selection.masking(source.name)), note=source.sprite,
        )  # fmt: skip

    def _draw_links(self, sheet: Sheet, why: Explanation) -> None:
        genome, shares, selection = why.forward.genome, why.links, self.case.selection
        order = np.argsort(-np.abs(shares), kind="stable")
        order = order[(why.leading | why.cut)[order]]
        shown = order[(np.arange(len(order)) < _MOST_LINKS) | why.cut[order]]
        if not len(shown):
            return
        note = f"the strongest {len(shown)} of {len(order)}" * (len(shown) < len(order))
        tip = _LINKS + " Into the rival, it counts against." * (why.rival is not None)
        tip += " Each is shown for the output to which it gave most." * (len(why.nodes) > 1)
        sheet.heading("Links", note, tip)
        largest = np.abs(shares).max() or 1.0
        for place in shown.tolist():
            if sheet.skips_line():
                continue
            nodes, link, share = ends(genome, place), genome.links[place], shares[place]
            sheet.line(Line(
                self.gene_name(genome, nodes), contribution(share), share / largest,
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
        elif decision and is_searching(setup, moment):
            sheet.title(f"Why {action_name(setup.actions[decision.action])}?")
            sheet.say(_SEARCH)
        elif not has_networks(setup):
            sheet.title(
                f"Why {action_name(setup.actions[decision.action])}?" if decision else "Why?"
            )
            sheet.say(_how_it_chooses(setup) or "This planner has no network.")
            self._draw_rollouts(sheet)
        elif setup.substrate:
            sheet.canvas.message(
                "A CPPN does not play: it paints the weights of the network that does. The "
                "Substrate panel shows them."
            )
        elif reason := without_network(setup, moment):
            sheet.canvas.message(reason)
        elif heading == CHAMPION and decision is None:
            sheet.canvas.message("No action has been chosen yet.")
        elif heading == CHAMPION:
            sheet.canvas.message("The record does not hold enough to repeat this network's step.")
        else:
            sheet.say(
                "This genome did not play here, and what it would do cannot be worked out: it "
                "has other inputs, or depends on a memory of its own episode, or rates moves."
            )
            tip = "Explain the action that was played."
            sheet.buttons([Button("Show the champion", tip, self.choosing(selection.of_action()))])

    def _draw_rollouts(self, sheet: Sheet) -> None:
        """What the planner found out about each action."""
        setup, moment = self.case.setup, self.case.moment
        if (population := moment.population) is None or (rollouts := population.rollouts) is None:
            return
        played = rollouts.lengths > 0
        sheet.heading("Rollouts by first move", "best fitness", _how_it_chooses(setup))
        for action, name in enumerate(setup.actions):
            if len(fitness := population.fitness[played & (rollouts.actions[:, 0] == action)]):
                sheet.line(Line(
                    action_name(name), fitness_figure(fitness.max()), len(fitness) / played.sum(),
                    f"Mean fitness {fitness_figure(fitness.mean())}. The bar is their share of "
                    f"generation {population.number:,}.", note=count(len(fitness), "rollout"),
                    bold=moment.decision is not None and moment.decision.action == action,
                ))  # fmt: skip
